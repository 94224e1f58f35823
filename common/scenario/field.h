// Typed access to one key of a scenario. Every refusal names the place, the key and what was
// expected.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "common/clock/time.h"
#include "common/scenario/limits.h"
#include "common/scenario/yaml_tree.h"

namespace skewlab {

// A field is absent if its key is missing or null. Reading an absent one refuses it as missing.
class Field {
 public:
  explicit Field(const YamlNode& root) : Field(root, true, "") {}

  explicit operator bool() const { return found_ && node_->kind != YamlNode::Kind::null; }
  [[nodiscard]] bool is(YamlNode::Kind kind) const { return found_ && node_->kind == kind; }
  // Of an absent field, the nearest node above it.
  [[nodiscard]] const YamlNode& node() const { return *node_; }

  // Requires a map with no other keys than these, or nothing.
  void allow_keys(std::span<const std::string_view> keys) const;
  void allow_keys(std::initializer_list<std::string_view> keys) const {
    allow_keys(std::span(keys.begin(), keys.size()));
  }
  Field operator[](std::string_view key) const;
  [[nodiscard]] Field item(std::size_t index) const;
  // The elements of a list; none if it is absent.
  [[nodiscard]] std::vector<Field> list(std::size_t most) const;

  [[nodiscard]] const std::string& text(std::string_view what) const;
  [[nodiscard]] bool is_boolean() const;
  [[nodiscard]] bool boolean() const;
  [[nodiscard]] std::uint64_t whole_number(std::uint64_t least, std::uint64_t most) const;
  [[nodiscard]] int count(int most) const { return static_cast<int>(whole_number(1, most)); }
  [[nodiscard]] double number(double least = -limits::magnitude,
                              double most = limits::magnitude) const;
  [[nodiscard]] Duration duration(Duration least, Duration most) const;
  [[nodiscard]] double ppm(double least, double most) const;
  [[nodiscard]] double frequency() const;
  [[nodiscard]] double share() const;
  // The position of the value among `names`, in any letter case.
  [[nodiscard]] std::size_t choice(std::span<const std::string_view> names) const;

  [[noreturn]] void refuse(std::string_view problem) const;
  // Refuses with "expected ..., but found ...".
  [[noreturn]] void expected(std::string_view what) const;

 private:
  Field(const YamlNode& node, bool found, std::string path)
      : node_(&node), found_(found), path_(std::move(path)) {}

  [[nodiscard]] std::string path_to(std::string_view key) const;
  template <typename Parse>
  auto parsed(std::string_view what, Parse parse) const;

  const YamlNode* node_;
  bool found_;
  std::string path_;
};

// A scenario's number, or nothing: it is finite, within the limit, and cannot be taken for octal.
std::optional<double> plain_number(std::string_view text);

}  // namespace skewlab
