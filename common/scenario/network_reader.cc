#include "common/scenario/network_reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <numeric>

#include "common/scenario/names.h"
#include "common/text/errors.h"

namespace skewlab {
namespace {

using namespace std::chrono_literals;

constexpr std::array<std::string_view, 4> preset_names{"tcxo", "crystal", "pc", "bad-pc"};
constexpr std::array<ClockSettings, preset_names.size()> preset_clocks{{
    {.drift_ppm = 2, .wander_ppm = 0.0001},
    {.drift_ppm = 20, .wander_ppm = 0.001},
    {.drift_ppm = 50, .wander_ppm = 0.001, .jitter = 10us},
    {.drift_ppm = 500, .wander_ppm = 0.01, .jitter = 100us, .resolution = 1ms},
}};

// In the order of `all_links`.
std::span<const std::string_view> link_names() {
  static const auto texts = [] {
    std::array<std::string, all_links.size()> names;
    std::ranges::transform(all_links, names.begin(), [](LinkId link) { return name(link); });
    return names;
  }();
  static const std::vector<std::string_view> views(texts.begin(), texts.end());
  return views;
}

NodeId read_node(const Field& field) { return loop_nodes.at(field.choice(loop_node_names)); }
Duration read_offset(const Field& field) { return field.duration(-limits::offset, limits::offset); }
Duration read_delay(const Field& field) { return field.duration(0s, limits::delay); }
double read_drift(const Field& field) { return field.ppm(-limits::drift_ppm, limits::drift_ppm); }
double read_wander(const Field& field) { return field.ppm(0, limits::wander_ppm); }

Distribution read_distribution(const Field& field) {
  return static_cast<Distribution>(field.choice(distribution_names));
}

double read_burst(const Field& field) {
  const double burst = field.number(0, limits::burst);
  if (burst > 0 && burst < 1) {
    field.expected("a mean length of at least 1 message, or 0 for independent losses");
  }
  return burst;
}

// Leaves the target as it is where the field is absent.
template <typename Target, typename Read>
void read_into(Target& target, const Field& field, Read read) {
  if (field) {
    target = std::invoke(read, field);
  }
}

ClockSettings read_clock(const Field& field, NodeId node) {
  field.allow_keys({"offset", "drift", "wander", "jitter", "resolution", "preset", "sync"});
  ClockSettings clock;
  if (const Field preset = field["preset"]) {
    clock = preset_clocks.at(preset.choice(preset_names));
    // Otherwise two nodes with the same preset would keep perfect time with each other.
    clock.drift_ppm *= node == NodeId::plant ? -1 : 1;
  }
  read_into(clock.offset, field["offset"], read_offset);
  read_into(clock.drift_ppm, field["drift"], read_drift);
  read_into(clock.wander_ppm, field["wander"], read_wander);
  read_into(clock.jitter, field["jitter"], read_delay);
  read_into(clock.resolution, field["resolution"], read_delay);
  return clock;
}

std::optional<SyncSettings> read_sync(const Field& field, NodeId node) {
  if (!field || (field.is_boolean() && !field.boolean())) {
    return std::nullopt;
  }
  SyncSettings sync{.with = node == NodeId::plant ? NodeId::controller : NodeId::plant};
  if (field.is(YamlNode::Kind::map)) {
    field.allow_keys({"with", "interval"});
    read_into(sync.with, field["with"], read_node);
    if (const Field interval = field["interval"]) {
      sync.interval = interval.duration(limits::shortest_sync_interval, limits::longest_period);
    }
  } else if (!field.is_boolean()) {
    sync.with = read_node(field);
  }
  return sync;
}

void read_clocks(const Field& clocks, Scenario& scenario) {
  clocks.allow_keys(loop_node_names);
  for (const NodeId node : loop_nodes) {
    const Field field = clocks[name(node)];
    if (!field) {
      continue;
    }
    scenario.clocks[slot(node)] = read_clock(field, node);
    scenario.sync[slot(node)] = read_sync(field["sync"], node);
    // The nodes before this one form no circle, so the walk ends or comes back here.
    for (auto next = scenario.sync[slot(node)]; next; next = scenario.sync[slot(next->with)]) {
      if (next->with == node) {
        field["sync"].refuse(fmt::format(
            "the {} would follow its own clock; expected a chain that ends at a free clock",
            name(node)));
      }
    }
  }
}

// The keys that a link and a change to a link have in common.
template <typename Link>
void read_impairments(const Field& field, Link& link) {
  read_into(link.delay, field["delay"], read_delay);
  read_into(link.jitter, field["jitter"], read_delay);
  read_into(link.distribution, field["distribution"], read_distribution);
  read_into(link.loss, field["loss"], &Field::share);
  read_into(link.burst, field["burst"], read_burst);
  read_into(link.duplicate, field["duplicate"], &Field::share);
  read_into(link.reorder, field["reorder"], &Field::share);
  read_into(link.down, field["down"], &Field::boolean);
  // At least one message gets through between two bursts.
  const double loss = std::optional<double>(link.loss).value_or(0);
  const double burst = std::optional<double>(link.burst).value_or(0);
  if (burst > 0 && loss < 1 && loss > burst / (burst + 1)) {
    field["burst"].expected(fmt::format("at least {:.6g}, or the link cannot lose {}",
                                        loss / (1 - loss), share_text(loss)));
  }
}

std::vector<Duration> read_trace(const Field& field, TraceFiles& traces) {
  std::vector<Duration> delays;
  if (field && !field.is(YamlNode::Kind::list)) {
    const std::string& file = field.text("a file, or a list of durations");
    const std::optional<std::string>& folder = field.node().origin->folder;
    if (!folder) {
      field.expected("a list of durations, since this scenario is not in a folder");
    }
    try {
      return traces.read(*folder, file);
    } catch (const InputError& error) {
      field.refuse(error.what());
    }
  }
  for (const Field& delay : field.list(limits::trace_delays)) {
    delays.push_back(read_delay(delay));
  }
  return delays;
}

void read_links(const Field& links, TraceFiles& traces, Scenario& scenario) {
  links.allow_keys(link_names());
  for (std::size_t i = 0; i < all_links.size(); ++i) {
    if (const Field field = links[link_names()[i]]) {
      field.allow_keys({"delay", "jitter", "distribution", "trace", "loss", "burst", "duplicate",
                        "reorder", "down"});
      LinkSettings& link = scenario.links[slot(all_links[i].from)][slot(all_links[i].to)];
      read_impairments(field, link);
      link.trace = read_trace(field["trace"], traces);
    }
  }
}

ClockInjection read_clock_injection(const Field& event) {
  event.allow_keys({"at", "clock", "step", "slew", "slew_rate", "drift", "reset"});
  ClockChange change;
  read_into(change.reset, event["reset"], &Field::boolean);
  read_into(change.step, event["step"], read_offset);
  read_into(change.slew, event["slew"], read_offset);
  read_into(change.drift_ppm, event["drift"], read_drift);
  if (const Field rate = event["slew_rate"]) {
    change.slew_rate_ppm = rate.ppm(limits::slowest_slew_ppm, limits::drift_ppm);
    if (!change.slew) {
      rate.refuse("needs a `slew` in the same event");
    }
  }
  if (!change.reset && !change.step && !change.slew && !change.drift_ppm) {
    event.refuse("changes nothing; expected step, slew, drift or reset");
  }
  return {read_node(event["clock"]), change};
}

LinkInjection read_link_injection(const Field& event) {
  event.allow_keys({"at", "link", "delay", "jitter", "distribution", "loss", "burst", "duplicate",
                    "reorder", "down", "reset"});
  LinkChange change;
  read_into(change.reset, event["reset"], &Field::boolean);
  read_impairments(event, change);
  if (!change.reset && !change.delay && !change.jitter && !change.distribution && !change.loss &&
      !change.burst && !change.duplicate && !change.reorder && !change.down) {
    event.refuse(
        "changes nothing; expected delay, jitter, distribution, loss, burst, duplicate, reorder, "
        "down or reset");
  }
  return {all_links.at(event["link"].choice(link_names())), change};
}

void move_offset(Duration& offset, const std::optional<Duration>& by, const Field& event) {
  offset += by.value_or(0s);
  if (std::chrono::abs(offset) > limits::offset) {
    event.refuse("takes the clock's offset past the limit of " + duration_text(limits::offset));
  }
}

void read_events(const Field& field, Scenario& scenario) {
  const std::vector<Field> events = field.list(limits::events);
  std::vector<Injection> written;
  for (const Field& event : events) {
    written.push_back(read_injection(event));
    if (!event["at"]) {
      event["at"].expected("the time of the event, such as 30s");
    }
  }
  std::vector<std::size_t> order(events.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::size_t i) { return std::pair(written[i].at, i); });
  PerNode<ClockSettings> clocks = scenario.clocks;
  for (const std::size_t i : order) {
    scenario.events.push_back(written[i]);
    if (const auto* clock = std::get_if<ClockInjection>(&written[i].target)) {
      Duration& offset = clocks[slot(clock->node)].offset;
      offset = clock->change.reset ? scenario.clocks[slot(clock->node)].offset : offset;
      move_offset(offset, clock->change.step, events[i]);
      move_offset(offset, clock->change.slew, events[i]);
    }
  }
}

}  // namespace

Injection read_injection(const Field& event) {
  Injection injection;
  if (event["clock"]) {
    injection.target = read_clock_injection(event);
  } else if (event["link"]) {
    injection.target = read_link_injection(event);
  } else {
    event.refuse(
        "expected an event with the key `clock` or `link`, such as "
        "{at: 30s, clock: controller, step: 100ms}");
  }
  if (const Field at = event["at"]) {
    injection.at = TrueTime(at.duration(0s, limits::duration));
  }
  return injection;
}

void read_network(const Field& root, TraceFiles& traces, Scenario& scenario) {
  read_clocks(root["clocks"], scenario);
  read_links(root["links"], traces, scenario);
  read_events(root["events"], scenario);
}

}  // namespace skewlab
