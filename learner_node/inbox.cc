#include "learner_node/inbox.h"

#include <algorithm>
#include <numeric>

namespace skewlab {

void Inbox::add(const Sample& sample) {
  if (entries_.size() >= 2 * capacity_) {
    drop_oldest(capacity_);
  }
  dimension_ = sample.values.size();
  entries_.push_back({sample.sequence, sample.stamp, sample.loop_delay});
  values_.insert(values_.end(), sample.values.begin(), sample.values.end());
}

void Inbox::drop_oldest(std::size_t count) {
  entries_.erase(entries_.begin(), entries_.begin() + count);
  values_.erase(values_.begin(), values_.begin() + count * dimension_);
  next_cut_ -= std::min(next_cut_, count);
}

Series Inbox::series_of(std::vector<std::size_t> places) const {
  const auto sequence = [this](std::size_t place) { return entries_[place].sequence; };
  std::ranges::sort(places, {}, sequence);
  places.erase(std::ranges::unique(places, {}, sequence).begin(), places.end());
  Series series;
  series.dimension = static_cast<Index>(dimension_);
  series.stamps_ns.reserve(places.size());
  series.sequence.reserve(places.size());
  series.values.reserve(places.size() * dimension_);
  for (const std::size_t place : places) {
    series.add(entries_[place].stamp.time_since_epoch().count(),
               std::span(values_).subspan(place * dimension_, dimension_));
    series.sequence.push_back(sequence(place));
  }
  return series;
}

Series Inbox::cut() {
  std::vector<std::size_t> places(entries_.size() - next_cut_);
  std::iota(places.begin(), places.end(), next_cut_);
  next_cut_ = std::max<std::size_t>(entries_.size(), 1) - 1;
  return series_of(std::move(places));
}

Series Inbox::stamped_between(Stamp from, Stamp to) const {
  std::vector<std::size_t> places;
  for (std::size_t place = 0; place < entries_.size(); ++place) {
    if (entries_[place].stamp >= from && entries_[place].stamp < to) {
      places.push_back(place);
    }
  }
  return series_of(std::move(places));
}

void Inbox::forget_before(Stamp stamp) {
  std::size_t count = 0;
  while (count < next_cut_ && entries_[count].stamp < stamp) {
    ++count;
  }
  drop_oldest(count);
}

DelayRange Inbox::loop_delay(int hold) const {
  std::vector<int> delays;
  for (std::size_t place = next_cut_; place < entries_.size(); ++place) {
    if (entries_[place].loop_delay != unknown_delay) {
      delays.push_back(entries_[place].loop_delay);
    }
  }
  if (delays.empty()) {
    return {};
  }
  // A delay that one command in twenty meets is a hiccup, unless the last three all met it: then
  // it is the delay that a new gain would run under.
  const auto recent = std::min<std::ptrdiff_t>(std::ssize(delays), 3 * hold);
  const int lasting = *std::min_element(delays.end() - recent, delays.end());
  std::ranges::sort(delays);
  const std::size_t rare = delays.size() / 20;
  return {delays[rare], std::max(delays[delays.size() - 1 - rare], lasting)};
}

}  // namespace skewlab
