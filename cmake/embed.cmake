# Writes OUTPUT, a source file whose FUNCTION returns the names and bytes of FILES.
set(entries "")
foreach(path IN LISTS FILES)
  get_filename_component(name ${path} NAME)
  file(READ ${path} hex HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${hex}")
  string(APPEND entries "      EmbeddedFile{\"${name}\", \"${bytes}\"sv},\n")
endforeach()
file(WRITE ${OUTPUT} "#include <array>

#include \"common/text/embedded_file.h\"

namespace skewlab {
std::span<const EmbeddedFile> ${FUNCTION}() {
  using namespace std::string_view_literals;
  static constexpr std::array files{
${entries}  };
  return files;
}
}  // namespace skewlab
")
