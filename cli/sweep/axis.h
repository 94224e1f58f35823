// One --vary option: a scenario key and the values that it takes.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace skewlab {

inline constexpr std::int64_t most_combinations = 10'000'000;

class Axis {
 public:
  // "KEY=A,B,FROM:TO:STEP". A mistake is an InputError.
  explicit Axis(std::string_view assignment);

  [[nodiscard]] const std::string& key() const { return key_; }
  [[nodiscard]] std::int64_t size() const { return size_; }
  // As --set takes it.
  [[nodiscard]] std::string value(std::int64_t index) const;
  // The positions of the single values, and of the first and last value of each range.
  [[nodiscard]] std::vector<std::int64_t> ends() const;

 private:
  // A range's values are (from + i·step) / 10^decimals, and are made only when asked for.
  struct Stretch {
    std::string text;  // the single value, or the range's unit
    std::int64_t count = 1;
    std::int64_t from = 0;
    std::int64_t step = 0;  // zero for a single value
    int decimals = 0;
    std::int64_t position = 0;  // of its first value on the axis
  };

  static Stretch read_stretch(std::string_view item);

  std::string key_;
  std::vector<Stretch> stretches_;
  std::int64_t size_ = 0;
};

}  // namespace skewlab
