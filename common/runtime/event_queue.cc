#include "common/runtime/event_queue.h"

#include <algorithm>

namespace skewlab {
namespace {

constexpr auto runs_later = [](const auto* one, const auto* other) { return other->before(*one); };

}  // namespace

inline EventQueue::Event& EventQueue::make(TrueTime at, Rank rank, Kind kind) {
  if (spare_ == nullptr) [[unlikely]] {
    spare_ = &events_.emplace_back();
  }
  Event& event = *std::exchange(spare_, spare_->following);
  event.at = std::max(at, now_);
  event.order = static_cast<std::uint64_t>(rank) << 62 | posted_++;
  event.following = nullptr;
  event.kind = kind;
  return event;
}

inline void EventQueue::push(Event& event) {
  heap_.push_back(&event);
  std::push_heap(heap_.begin(), heap_.end(), runs_later);
}

inline EventQueue::Event* EventQueue::first() const {
  const bool from_heap =
      !heap_.empty() && (line_front_ == nullptr || heap_[0]->before(*line_front_));
  return from_heap ? heap_[0] : line_front_;
}

TrueTime EventQueue::next() const {
  const Event* event = first();
  return event != nullptr ? event->at : TrueTime::max();
}

void EventQueue::post_alarm(TrueTime at, NodeId node, std::uint32_t alarm) {
  Event& event = make(at, Rank::timer, Kind::alarm);
  event.to = node;
  event.alarm = alarm;
  push(event);
}

void EventQueue::post_sample(TrueTime at, NodeId from, NodeId to, const Sample& sample) {
  Event& event = make(at, Rank::arrival, Kind::sample);
  event.from = from;
  event.to = to;
  if (event.values.size() < sample.values.size()) [[unlikely]] {
    event.values.resize(sample.values.size());
  }
  std::ranges::copy(sample.values, event.values.begin());
  // Field by field: a wide load of what the sender has only just written stalls the processor.
  const auto& [kind, loop_delay, sequence, stamp, answers, values] = sample;
  event.sample = {kind, loop_delay, sequence, stamp, answers, {event.values.data(), values.size()}};
  if (line_front_ == nullptr) {
    line_front_ = line_back_ = &event;
  } else if (line_back_->at <= event.at) {
    line_back_ = line_back_->following = &event;
  } else {
    push(event);
  }
}

void EventQueue::post_message(TrueTime at, NodeId from, NodeId to, Message message) {
  post_call(at, Rank::arrival, [this, from, to, carried = std::move(message)]() mutable {
    endpoints_[slot(to)]->deliver_reliably(from, std::move(carried));
  });
}

void EventQueue::post_call(TrueTime at, Rank rank, std::function<void()> call) {
  Event& event = make(at, rank, Kind::call);
  event.call = std::move(call);
  push(event);
}

inline void EventQueue::run(Event& first) {
  if (&first == line_front_) {
    line_front_ = first.following;
  } else {
    std::pop_heap(heap_.begin(), heap_.end(), runs_later);
    heap_.pop_back();
  }
  now_ = first.at;
  switch (first.kind) {
    case Kind::alarm:
      endpoints_[slot(first.to)]->ring(first.alarm);
      break;
    case Kind::sample:
      endpoints_[slot(first.to)]->deliver(first.from, first.sample);
      break;
    case Kind::call:
      std::exchange(first.call, nullptr)();
      break;
  }
  first.following = std::exchange(spare_, &first);
}

void EventQueue::run_next() { run(*first()); }

void EventQueue::run_until(TrueTime end) {
  for (Event* event = first(); event != nullptr && event->at <= (halted_ ? now_ : end);
       event = first()) {
    run(*event);
  }
  if (!halted_) {
    now_ = std::max(now_, end);
  }
}

}  // namespace skewlab
