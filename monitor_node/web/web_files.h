#pragma once

#include <span>
#include <string>
#include <string_view>

#include "common/text/embedded_file.h"

namespace skewlab {

// The dashboard, which is index.html, the reports' pages, and everything that they load.
std::span<const EmbeddedFile> web_files();

// One of those pages with its scripts, its styles and the JSON text `data` inside it, so that it
// opens from disk with nothing beside it.
std::string standalone_page(std::string_view name, std::string_view data);

}  // namespace skewlab
