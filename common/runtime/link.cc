#include "common/runtime/link.h"

#include <algorithm>

namespace skewlab {
namespace {

bool is_plain(const LinkSettings& link) {
  return link.jitter == Duration() && link.trace.empty() && link.loss == 0 && link.duplicate == 0 &&
         link.reorder == 0 && !link.down;
}

}  // namespace

LinkSettings changed(LinkSettings settings, const LinkChange& change, const LinkSettings& initial) {
  if (change.reset) {
    settings = initial;
  }
  settings.delay = change.delay.value_or(settings.delay);
  settings.jitter = change.jitter.value_or(settings.jitter);
  settings.distribution = change.distribution.value_or(settings.distribution);
  settings.loss = change.loss.value_or(settings.loss);
  settings.burst = change.burst.value_or(settings.burst);
  settings.duplicate = change.duplicate.value_or(settings.duplicate);
  settings.reorder = change.reorder.value_or(settings.reorder);
  settings.down = change.down.value_or(settings.down);
  return settings;
}

Link::Link(const LinkSettings& settings, Duration spacing, std::uint64_t seed,
           const std::string& name)
    : initial_(settings),
      settings_(settings),
      plain_(is_plain(settings)),
      spacing_(spacing),
      loss_draws_(Random(seed, name)(), "loss"),
      delay_draws_(Random(seed, name)(), "delay"),
      duplicate_draws_(Random(seed, name)(), "duplicate"),
      reorder_draws_(Random(seed, name)(), "reorder") {}

void Link::apply(const LinkChange& change) {
  settings_ = changed(std::move(settings_), change, initial_);
  plain_ = is_plain(settings_);
}

bool Link::draw_loss() {
  const double loss = settings_.loss;
  if (settings_.burst == 0 || loss == 0 || loss == 1) {
    return loss_draws_.chance(loss);
  }
  // Gilbert-Elliott, with a bad state that loses everything. It ends with probability 1/burst and
  // holds for the share `loss` of messages. A live change may ask for more loss than bursts that
  // short can give; they then grow, so that the loss is still right.
  const double leave = std::min(1 / settings_.burst, (1 - loss) / loss);
  const double enter = leave * loss / (1 - loss);
  in_burst_ = loss_draws_.chance(in_burst_ ? 1 - leave : enter);
  return in_burst_;
}

Duration Link::draw_jitter(Random& random) const {
  if (settings_.jitter == Duration()) {
    return {};
  }
  const double draw = settings_.distribution == Distribution::uniform  ? 2 * random.uniform() - 1
                      : settings_.distribution == Distribution::normal ? random.normal()
                                                                       : random.exponential();
  return from_seconds(to_seconds(settings_.jitter) * draw);
}

Transit Link::draw() {
  // Everything is drawn for a lost message too, so that loss leaves the others' delays as they
  // were.
  Duration delay = settings_.delay;
  if (!settings_.trace.empty()) {
    delay += settings_.trace[place_in_trace_++ % settings_.trace.size()];
  }
  Transit transit{1, {std::max(Duration(), delay + draw_jitter(delay_draws_))}};
  if (reorder_draws_.chance(settings_.reorder)) {
    transit.delays[0] += spacing_ * 3 / 2;
  }
  if (duplicate_draws_.chance(settings_.duplicate)) {
    transit.delays[transit.copies++] = std::max(Duration(), delay + draw_jitter(duplicate_draws_));
  }
  if (draw_loss() || settings_.down) {
    transit.copies = 0;
  }
  return transit;
}

}  // namespace skewlab
