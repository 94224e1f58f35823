#include <fmt/format.h>

#include <algorithm>

#include "monitor_node/web/web_files.h"

namespace skewlab {
namespace {

void replace_tag(std::string& page, const std::string& tag, std::string_view replacement) {
  if (const std::size_t at = page.find(tag); at != std::string::npos) {
    page.replace(at, tag.size(), replacement);
  }
}

// In JSON a "<" can stand only inside a string, where its escape means the same and cannot end the
// script element.
std::string without_markup(std::string_view json) {
  std::string safe;
  safe.reserve(json.size());
  for (const char c : json) {
    if (c == '<') {
      safe += "\\u003c";
    } else {
      safe += c;
    }
  }
  return safe;
}

}  // namespace

std::string standalone_page(std::string_view name, std::string_view data) {
  const std::span<const EmbeddedFile> files = web_files();
  std::string page(std::ranges::find(files, name, &EmbeddedFile::name)->content);
  for (const EmbeddedFile& file : files) {
    replace_tag(page, fmt::format(R"(<script src="{}"></script>)", file.name),
                fmt::format("<script>\n{}\n</script>", file.content));
    replace_tag(page, fmt::format(R"(<link rel="stylesheet" href="{}">)", file.name),
                fmt::format("<style>\n{}</style>", file.content));
  }
  replace_tag(page, "{/*data*/}", without_markup(data));
  return page;
}

}  // namespace skewlab
