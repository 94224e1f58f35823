#include "common/scenario/field.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "common/text/errors.h"
#include "common/text/words.h"

namespace skewlab {
namespace {

// Each word for false is followed by its word for true.
constexpr std::array<std::string_view, 6> boolean_words{"false", "true", "no", "yes", "off", "on"};

std::size_t word_position(std::string_view typed, std::span<const std::string_view> words) {
  typed = strip_blanks(typed);
  return std::ranges::find_if(words, [&](auto word) { return same_word(word, typed); }) -
         words.begin();
}

// YAML 1.1 reads 010 as eight and YAML 1.2 as ten.
bool looks_octal(std::string_view text) {
  text.remove_prefix(text.starts_with('-') || text.starts_with('+') ? 1 : 0);
  return text.size() > 1 && text[0] == '0' &&
         std::ranges::all_of(text, [](char c) { return c >= '0' && c <= '9'; });
}

constexpr std::string_view no_leading_zero = "a number with no leading zero, which can mean octal";

}  // namespace

std::optional<double> plain_number(std::string_view text) {
  const auto quantity = split_quantity(text);
  if (!quantity || !quantity->unit.empty() || std::abs(quantity->number) > limits::magnitude ||
      looks_octal(text)) {
    return std::nullopt;
  }
  return quantity->number;
}

void Field::refuse(std::string_view problem) const {
  throw InputError(
      fmt::format("{}: {}{}{}", node_->place(), path_, path_.empty() ? "" : ": ", problem));
}

void Field::expected(std::string_view what) const {
  if (!*this) {
    refuse(fmt::format("missing; expected {}", what));
  }
  const std::string found = is(YamlNode::Kind::scalar) ? in_quotes(node_->text)
                            : is(YamlNode::Kind::list) ? "a list"
                                                       : "a map";
  refuse(fmt::format("expected {}, but found {}", what, found));
}

std::string Field::path_to(std::string_view key) const {
  return path_.empty() ? std::string(key) : std::string(path_).append(".").append(key);
}

void Field::allow_keys(std::span<const std::string_view> keys) const {
  if (!*this) {
    return;
  }
  if (!is(YamlNode::Kind::map)) {
    expected("a map with keys among " + alternatives(keys));
  }
  for (const YamlNode& member : node_->items()) {
    if (std::ranges::find(keys, member.key) != keys.end()) {
      continue;
    }
    const std::string_view nearest = nearest_word(member.key, keys);
    std::string hint;
    if (member.key.find(':') != std::string::npos) {
      hint = " A colon needs a space after it.";
    } else if (member.kind == YamlNode::Kind::null && split_quantity(member.key)) {
      hint = " Decimals take a point, not a comma.";
    } else if (!nearest.empty()) {
      hint = fmt::format(" Did you mean {}?", in_quotes(nearest));
    }
    const std::string quoted = in_quotes(member.key);
    Field(member, true, path_to(quoted.substr(1, quoted.rfind('"') - 1)))
        .refuse(fmt::format("unknown key; expected {}.{}", alternatives(keys), hint));
  }
}

Field Field::operator[](std::string_view key) const {
  if (is(YamlNode::Kind::map)) {
    for (const YamlNode& member : node_->items()) {
      if (member.key == key) {
        return {member, true, path_to(key)};
      }
    }
  }
  return {*node_, false, path_to(key)};
}

Field Field::item(std::size_t index) const {
  return {node_->items()[index], true, path_to(std::to_string(index))};
}

std::vector<Field> Field::list(std::size_t most) const {
  std::vector<Field> items;
  if (!*this) {
    return items;
  }
  if (!is(YamlNode::Kind::list)) {
    expected("a list");
  }
  const std::size_t size = node_->items().size();
  if (size > most) {
    refuse(fmt::format("{} entries are past the limit of {}", size, most));
  }
  for (std::size_t i = 0; i < size; ++i) {
    items.push_back(item(i));
  }
  return items;
}

const std::string& Field::text(std::string_view what) const {
  if (!is(YamlNode::Kind::scalar)) {
    expected(what);
  }
  return node_->text;
}

template <typename Parse>
auto Field::parsed(std::string_view what, Parse parse) const {
  const std::string& typed = text(what);
  try {
    return parse(typed);
  } catch (const InputError& error) {
    refuse(error.what());
  }
}

bool Field::is_boolean() const {
  return is(YamlNode::Kind::scalar) &&
         word_position(node_->text, boolean_words) < boolean_words.size();
}

bool Field::boolean() const {
  if (!is_boolean()) {
    expected("true or false");
  }
  return word_position(node_->text, boolean_words) % 2 == 1;
}

std::uint64_t Field::whole_number(std::uint64_t least, std::uint64_t most) const {
  const std::string& typed = text("a whole number");
  if (looks_octal(typed)) {
    expected(no_leading_zero);
  }
  std::uint64_t value = 0;
  const auto [end, error] = std::from_chars(typed.data(), typed.data() + typed.size(), value);
  bool whole = error == std::errc{} && end == typed.data() + typed.size();
  // Scripts write 50.0, and people 1e4. A double holds every whole number below 2^53.
  if (const auto real = plain_number(typed); !whole && real && *real >= 0 && *real < 0x1p53) {
    value = static_cast<std::uint64_t>(*real);
    whole = static_cast<double>(value) == *real;
  }
  if (!whole || value < least || value > most) {
    expected(fmt::format("a whole number from {} to the limit of {}", least, most));
  }
  return value;
}

double Field::number(double least, double most) const {
  const double value = parsed("a number", parse_number);
  if (looks_octal(node_->text)) {
    expected(no_leading_zero);
  }
  if (value < least || value > most) {
    expected(fmt::format("a number from {:g} to {:g}", least, most));
  }
  return value;
}

Duration Field::duration(Duration least, Duration most) const {
  const Duration value =
      parsed("a duration, such as 100ms", [](const auto& typed) { return parse_duration(typed); });
  if (value < least || value > most) {
    expected(fmt::format("a duration from {} to the limit of {}", duration_text(least),
                         duration_text(most)));
  }
  return value;
}

double Field::ppm(double least, double most) const {
  const double value = parsed("a rate, such as 50ppm", parse_ppm);
  if (value < least || value > most) {
    expected(fmt::format("a rate from {} to the limit of {}", ppm_text(least), ppm_text(most)));
  }
  return value;
}

double Field::frequency() const {
  const double value = parsed("a frequency, such as 2Hz or 10rad/s", parse_frequency);
  if (std::abs(value) > limits::magnitude) {
    expected("a frequency within the limit of " + frequency_text(limits::magnitude));
  }
  return value;
}

double Field::share() const { return parsed("a share, such as 5% or 0.05", parse_share); }

std::size_t Field::choice(std::span<const std::string_view> names) const {
  const std::size_t position =
      is(YamlNode::Kind::scalar) ? word_position(node_->text, names) : names.size();
  if (position == names.size()) {
    expected(alternatives(names));
  }
  return position;
}

}  // namespace skewlab
