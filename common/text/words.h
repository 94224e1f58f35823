// Small operations on words that people typed.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace skewlab {

std::string_view strip_blanks(std::string_view text);

// Equality that ignores the case of ASCII letters.
bool same_word(std::string_view a, std::string_view b);

// The text in quotes for a message, cut short if it is long.
std::string in_quotes(std::string_view text);

// "a, b or c".
std::string alternatives(std::span<const std::string_view> words);

// The word that `typed` is most likely a slip for. Empty if none is close.
std::string_view nearest_word(std::string_view typed, std::span<const std::string_view> words);

}  // namespace skewlab
