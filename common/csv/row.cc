#include "common/csv/row.h"

#include <algorithm>
#include <bit>
#include <cstring>

namespace skewlab {
namespace {

constexpr bool is_line_end(char c) { return c == '\n' || c == '\r'; }

class RowScanner {
 public:
  RowScanner(std::string_view text, char separator, CsvRow& row)
      : at_(text.data()), end_(text.data() + text.size()), separator_(separator), row_(row) {}

  // Returns where the next row starts.
  const char* scan() {
    do {
      at_ = after_padding(at_);
      if (!quoted_cell()) {
        plain_cell();
      }
    } while (pass_separator());
    row_.ended = at_ != end_;
    if (row_.ended) {
      row_.open_ended = false;
      at_ += at_[0] == '\r' && at_ + 1 != end_ && at_[1] == '\n' ? 2 : 1;
    }
    return at_;
  }

 private:
  [[nodiscard]] bool is_padding(char c) const {
    return c == ' ' || (c == '\t' && separator_ != '\t');
  }

  [[nodiscard]] bool ends_cell(char c) const {
    return c == separator_ || is_line_end(c) || (c == '\t' && separator_ == ' ');
  }

  [[nodiscard]] const char* after_padding(const char* from) const {
    while (from != end_ && is_padding(*from)) {
      ++from;
    }
    return from;
  }

  bool quoted_cell() {
    if (at_ == end_ || *at_ != '"') {
      return false;
    }
    const char* close = std::find(at_ + 1, end_, '"');
    while (end_ - close >= 2 && close[1] == '"') {
      close = std::find(close + 2, end_, '"');
    }
    if (close == end_) {
      return false;
    }
    const char* after = separator_ == ' ' ? close + 1 : after_padding(close + 1);
    if (after != end_ && !ends_cell(*after)) {
      return false;
    }
    row_.next_line += std::count(at_, close, '\n');
    add_cell(std::min(after_padding(at_ + 1), close), close);
    row_.open_ended = false;
    at_ = after;
    return true;
  }

  // Eight bytes at a time, up to the first that is the separator or a control character. Taking
  // n from every byte of a word sets the top bit of the first byte that is less than n.
  [[nodiscard]] const char* skip_ordinary_words(const char* from) const {
    static_assert(std::endian::native == std::endian::little);
    constexpr std::uint64_t ones = 0x0101'0101'0101'0101;
    const auto below = [](std::uint64_t word, std::uint64_t n) {
      return (word - n * ones) & ~word & (0x80 * ones);
    };
    for (std::uint64_t word = 0; end_ - from >= 8; from += 8) {
      std::memcpy(&word, from, 8);
      const std::uint64_t stops = below(word, ' ') | below(word ^ (separator_ * ones), 1);
      if (stops != 0) {
        return from + std::countr_zero(stops) / 8;
      }
    }
    return from;
  }

  void plain_cell() {
    const char* stop = skip_ordinary_words(at_);
    while (stop != end_ && !ends_cell(*stop)) {
      ++stop;
    }
    add_cell(at_, stop);
    row_.open_ended = stop == end_ && (stop == at_ || !is_padding(stop[-1]));
    at_ = stop;
  }

  void add_cell(const char* first, const char* last) {
    while (last != first && is_padding(last[-1])) {
      --last;
    }
    row_.cells.emplace_back(first, last - first);
  }

  bool pass_separator() {
    if (separator_ == ' ') {
      at_ = after_padding(at_);
    }
    if (at_ == end_ || is_line_end(*at_)) {
      return false;
    }
    at_ += separator_ == ' ' ? 0 : 1;
    return true;
  }

  const char* at_;
  const char* end_;
  char separator_;
  CsvRow& row_;
};

// "#N/A" and "#DIV/0!" are cells, so a comment needs a space, another # or nothing after its #.
bool take_comment_sign(std::string_view& text) {
  if (!text.starts_with('#') ||
      (text.size() > 1 && text[1] != ' ' && text[1] != '#' && !is_line_end(text[1]))) {
    return false;
  }
  text.remove_prefix(1);
  return true;
}

}  // namespace

std::size_t CsvRow::filled_width() const {
  std::size_t width = cells.size();
  while (width > 0 && cells[width - 1].empty()) {
    --width;
  }
  return width;
}

[[gnu::flatten]] void take_row(std::string_view& text, char separator, CsvRow& row) {
  row.cells.clear();
  row.line = row.next_line++;
  row.comment = take_comment_sign(text);
  const char* next = RowScanner(text, separator, row).scan();
  text.remove_prefix(static_cast<std::size_t>(next - text.data()));
}

std::string cell_text(std::string_view cell) {
  std::string text;
  for (std::size_t at = 0; at < cell.size(); ++at) {
    text += cell[at];
    at += cell.substr(at).starts_with("\"\"") ? 1 : 0;
  }
  return text;
}

}  // namespace skewlab
