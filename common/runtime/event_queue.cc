#include "common/runtime/event_queue.h"

#include <algorithm>

namespace skewlab {

// The heap is sifted by hand because std::push_heap and std::pop_heap write the event and read it
// straight back, which stalls the processor for longer than the rest of a simulated step takes.
inline void EventQueue::push(TrueTime at, Rank rank, Kind kind, std::uint32_t item, NodeId from,
                             NodeId to) {
  const Event event{
      std::max(at, now_), static_cast<std::uint64_t>(rank) << 62 | posted_++, item, kind, from, to};
  std::size_t hole = heap_.size();
  heap_.emplace_back();
  while (hole > 0 && event.before(heap_[(hole - 1) / 2])) {
    heap_[hole] = heap_[(hole - 1) / 2];
    hole = (hole - 1) / 2;
  }
  heap_[hole] = event;
}

inline EventQueue::Event EventQueue::pop() {
  const Event first = heap_.front();
  const std::size_t last = heap_.size() - 1;
  std::size_t hole = 0;
  for (std::size_t child = 1; child < last; child = 2 * hole + 1) {
    if (child + 1 < last && heap_[child + 1].before(heap_[child])) {
      ++child;
    }
    if (heap_[last].before(heap_[child])) {
      break;
    }
    heap_[hole] = heap_[child];
    hole = child;
  }
  heap_[hole] = heap_[last];
  heap_.pop_back();
  return first;
}

void EventQueue::post_alarm(TrueTime at, NodeId node, std::uint32_t alarm) {
  push(at, Rank::timer, Kind::alarm, alarm, node, node);
}

void EventQueue::post_sample(TrueTime at, NodeId from, NodeId to, const Sample& sample) {
  const std::uint32_t place = samples_.take();
  StoredSample& stored = *samples_.items[place];
  stored.values.resize(sample.values.size());
  std::ranges::copy(sample.values, stored.values.begin());
  stored.sample = sample;
  stored.sample.values = stored.values;
  push(at, Rank::arrival, Kind::sample, place, from, to);
}

void EventQueue::post_message(TrueTime at, NodeId from, NodeId to, Message message) {
  post_call(at, Rank::arrival, [this, from, to, carried = std::move(message)]() mutable {
    endpoints_[slot(to)]->deliver_reliably(from, std::move(carried));
  });
}

void EventQueue::post_call(TrueTime at, Rank rank, std::function<void()> call) {
  const std::uint32_t place = calls_.take();
  *calls_.items[place] = std::move(call);
  push(at, rank, Kind::call, place, NodeId::monitor, NodeId::monitor);
}

void EventQueue::run_next() {
  const Event event = pop();
  now_ = event.at;
  switch (event.kind) {
    case Kind::alarm:
      endpoints_[slot(event.to)]->ring(event.item);
      break;
    case Kind::sample:
      endpoints_[slot(event.to)]->deliver(event.from, samples_.items[event.item]->sample);
      samples_.vacant.push_back(event.item);
      break;
    case Kind::call:
      std::exchange(*calls_.items[event.item], nullptr)();
      calls_.vacant.push_back(event.item);
      break;
  }
}

void EventQueue::run_until(TrueTime end) {
  while (next() <= (halted_ ? now_ : end)) {
    run_next();
  }
  if (!halted_) {
    now_ = std::max(now_, end);
  }
}

}  // namespace skewlab
