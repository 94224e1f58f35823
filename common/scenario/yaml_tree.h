// A YAML document as an immutable tree that remembers where each value was written.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace skewlab {

struct YamlOrigin {
  std::string name;  // a file, or an option such as "--set seed=2"
  // That relative paths start from; empty for the current one. Without it, no file may be named.
  std::optional<std::string> folder{};
  bool has_lines = true;  // false for an option
};

// Copies share their children.
struct YamlNode {
  enum class Kind : std::uint8_t { null, scalar, list, map };

  Kind kind = Kind::null;
  int line = 1;
  std::string key;   // of a map's member
  std::string text;  // of a scalar
  std::shared_ptr<const std::vector<YamlNode>> children;
  std::shared_ptr<const YamlOrigin> origin;

  [[nodiscard]] std::span<const YamlNode> items() const {
    return children ? std::span(*children) : std::span<const YamlNode>();
  }
  // "file:line", or the option.
  [[nodiscard]] std::string place() const;
};

// Refuses repeated keys, a second document, and anything past the limits.
YamlNode parse_yaml(std::string_view text, YamlOrigin origin);

// `root` with `value` at a dotted key. Missing maps are made, a number indexes a list or appends to
// it, and a null value removes a list's element.
YamlNode with_value(const YamlNode& root, std::string_view dotted_key, const YamlNode& value);

}  // namespace skewlab
