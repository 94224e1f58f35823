#pragma once

#include <cstddef>
#include <utility>
#include <vector>

namespace skewlab {

// Keeps at most `most` items of a sequence whose length is not known beforehand. Each stands for
// `stride()` neighbours, which `Item::absorb(Item&& later)` has merged.
template <typename Item>
class Thinned {
 public:
  // `most` is even.
  explicit Thinned(std::size_t most) : most_(most) {}

  [[nodiscard]] std::size_t count() const { return count_; }
  [[nodiscard]] std::size_t stride() const { return stride_; }
  [[nodiscard]] std::vector<Item>& items() { return items_; }

  void add(Item item) {
    if (count_ == most_ * stride_) {
      halve();
    }
    if (count_++ % stride_ == 0) {
      items_.push_back(std::move(item));
    } else {
      items_.back().absorb(std::move(item));
    }
  }

 private:
  void halve() {
    std::vector<Item> merged;
    for (std::size_t i = 0; i < most_; i += 2) {
      merged.emplace_back(std::move(items_[i])).absorb(std::move(items_[i + 1]));
    }
    items_ = std::move(merged);
    stride_ *= 2;
  }

  std::size_t most_;
  std::size_t count_ = 0;
  std::size_t stride_ = 1;
  std::vector<Item> items_;
};

}  // namespace skewlab
