#include <rapidcheck.h>

#include <random>
#include <tuple>

#include "common/scenario/scenario_writer.h"
#include "tests/scenario/scenario_checks.h"

namespace skewlab {
namespace {

// Makes a valid scenario in which every field has a random value.
class RandomScenario {
 public:
  explicit RandomScenario(std::uint64_t seed) : bits_(seed) {}

  Scenario make() {
    Scenario s;
    s.name = "x: \"µ\\\" # \u2028 '" + std::to_string(bits_());
    s.description = coin() ? "null" : "";
    s.duration = maybe(time() + Duration(1));
    s.seed = bits_();
    s.speed = 1 + share();
    fill_loop(s);
    for (ClockSettings& clock : s.clocks) {
      clock = {time() - time(), real(), share(), time(), time()};
    }
    s.sync[1 + below(2)] = SyncSettings{NodeId::plant, time() + std::chrono::seconds(1)};
    for (const LinkId link : all_links) {
      s.links[slot(link.from)][slot(link.to)] = {
          time(),  time(),  distribution(), std::vector(below(3), time()), share() / 2, burst(),
          share(), share(), coin()};
    }
    for (TrueTime at; below(5) > 0; at += time() * below(2)) {
      s.events.push_back(injection(at));
    }
    return s;
  }

 private:
  int below(int count) { return static_cast<int>(bits_() % count); }
  bool coin() { return below(2) == 1; }
  double share() { return static_cast<double>(bits_()) / 0x1p64; }
  double real() { return std::ldexp(share() - 0.5, 10 - below(60)); }
  double burst() { return coin() ? 0 : 1 + 9 * share(); }
  Duration time() { return Duration(bits_() >> (18 + below(46))); }
  Distribution distribution() { return static_cast<Distribution>(below(3)); }

  template <typename T>
  std::optional<T> maybe(T value) {
    return coin() ? std::optional(value) : std::nullopt;
  }

  Matrix matrix(Index rows, Index columns, bool positive = false) {
    Matrix result(rows, columns);
    for (Index i = 0; i < result.size(); ++i) {
      result(i) = positive ? std::abs(real()) : real();
    }
    return result;
  }

  Matrix weight(Index size) {
    Matrix result(size, size);
    const double coupling = coin() ? share() : 0;
    for (Index i = 0; i < result.size(); ++i) {
      result(i) = i % (size + 1) == 0 ? 1 + share() : coupling;
    }
    return result;
  }

  void fill_loop(Scenario& s) {
    const Index n = 1 + below(3);
    const Index m = 1 + below(3);
    const Index p = 1 + below(3);
    const Duration period = time() / 1000 + std::chrono::microseconds(1);
    const auto plant_time = static_cast<TimeDomain>(below(2));
    const auto learner_time = coin() ? plant_time : TimeDomain::discrete;
    const bool continuous = learner_time == TimeDomain::continuous;
    PlantModel model{plant_time, {matrix(n, n), matrix(n, m)}, {}, {}};
    if (plant_time == TimeDomain::continuous && coin()) {
      model.uncertainty = {matrix(n, p), matrix(n, p), 1 + share(), continuous && coin()};
      model.eta = Vector::Constant(p, share());
    }
    const Index channels = m + (model.uncertainty && model.uncertainty->excite ? p : 0);
    s.plant = {model, matrix(n, 1), period, matrix(n, 1, true), matrix(n, 1, true)};
    const std::vector sines(below(3), Sine{matrix(channels, 1), real(), real()});
    s.controller = {
        matrix(m, n), 1 + below(9),
        period,       static_cast<Trigger>(below(2)),
        coin(),       {matrix(channels, 1, true), matrix(channels, 1), sines, maybe(time())}};
    const LearningSetup setup{
        {learner_time, weight(n), weight(m), continuous ? model.uncertainty : std::nullopt},
        to_seconds(period),
        s.controller.hold,
        s.controller.K,
        1 + below(9)};
    std::vector<Method> methods{Method::aligned, Method::naive};
    methods.resize(below(3));
    const auto deploy = methods.empty() ? std::nullopt : maybe(methods.back());
    s.learner = {setup, period, time(), 1 + below(999), time(), time(), methods, deploy, coin()};
  }

  Injection injection(TrueTime at) {
    if (coin()) {
      const std::optional<Duration> slew = maybe(-time());
      const ClockChange change{!slew || coin(), maybe(time()), slew, slew ? 1 + share() : 500,
                               maybe(real())};
      return {at, ClockInjection{loop_nodes.at(below(3)), change}};
    }
    const std::optional<bool> down = maybe(coin());
    const LinkChange change{!down || coin(),       maybe(time()),      maybe(time()),
                            maybe(distribution()), maybe(share() / 2), maybe(burst()),
                            maybe(share()),        maybe(share()),     down};
    return {at, LinkInjection{all_links.at(below(6)), change}};
  }

  std::mt19937_64 bits_;
};

// Every field of a scenario as a list of words, without the writer's help.
class Flattened {
 public:
  explicit Flattened(const Scenario& s) {
    const PlantModel& model = s.plant.model;
    const ControllerSettings& c = s.controller;
    const LearnerSettings& l = s.learner;
    all(s.name, s.description, s.duration, s.seed, s.speed, s.clocks, s.sync, s.links, s.events);
    all(model.time, model.nominal.A, model.nominal.B, model.uncertainty, model.eta, s.plant.x0,
        s.plant.sample_period, s.plant.process_noise, s.plant.measurement_noise);
    all(c.K, c.hold, c.sample_period, c.trigger, c.fallback, c.probe.gaussian, c.probe.bias,
        c.probe.sines, c.probe.until);
    all(l.setup.objective.time, l.setup.objective.Q, l.setup.objective.R,
        l.setup.objective.uncertainty, l.setup.sample_period_s, l.setup.hold, l.setup.behaviour_K,
        l.setup.pool, l.sample_period, l.start, l.window, l.wait, l.compute_time, l.methods,
        l.deploy, l.gate);
  }

  std::vector<std::string> words;

 private:
  template <typename... T>
  void all(const T&... values) {
    (add(values), ...);
  }

  template <typename T>
  void add(const T& value) {
    if constexpr (std::ranges::range<T>) {
      for (const auto& element : value) {
        add(element);
      }
      words.emplace_back("end");
    } else {
      words.push_back(std::to_string(static_cast<std::int64_t>(value)));
    }
  }
  template <typename T>
  void add(const std::optional<T>& value) {
    value ? add(*value) : add(std::string("absent"));
  }
  void add(double value) { add(std::bit_cast<std::int64_t>(value)); }
  void add(Duration value) { add(value.count()); }
  void add(const Matrix& value) { add(contents(value)); }
  void add(const Uncertainty& u) { all(u.L, u.N, u.gamma, u.excite); }
  void add(const Sine& s) { all(s.amplitude, s.frequency_rad_s, s.phase); }
  void add(const SyncSettings& s) { all(s.with, s.interval); }
  void add(const ClockSettings& c) {
    all(c.offset, c.drift_ppm, c.wander_ppm, c.jitter, c.resolution);
  }
  void add(const LinkSettings& l) {
    all(l.delay, l.jitter, l.distribution, l.trace, l.loss, l.burst, l.duplicate, l.reorder,
        l.down);
  }
  void add(const ClockInjection& i) {
    const ClockChange& c = i.change;
    all(i.node, c.reset, c.step, c.slew, c.slew_rate_ppm, c.drift_ppm);
  }
  void add(const LinkInjection& i) {
    const LinkChange& c = i.change;
    all(i.link.from, i.link.to, c.reset, c.delay, c.jitter, c.distribution, c.loss, c.burst,
        c.duplicate, c.reorder, c.down);
  }
  void add(const Injection& i) {
    add(i.at.time_since_epoch());
    std::visit([this](const auto& target) { add(target); }, i.target);
  }
};

TEST(RoundTrip, WritingThenReadingIsTheIdentity) {
  EXPECT_TRUE(rc::check([](std::uint64_t seed) {
    const Scenario written = RandomScenario(seed).make();
    const std::string text = scenario_yaml(written);
    RC_LOG(text);
    RC_ASSERT(Flattened(resolve_text(text)).words == Flattened(written).words);
  }));
}

TEST(RoundTrip, DamagedTextIsRefusedWithItsPlaceOrRead) {
  EXPECT_TRUE(rc::check([](std::uint64_t seed, std::uint32_t position, const std::string& damage) {
    std::string text = scenario_yaml(RandomScenario(seed).make());
    text.replace(position % text.size(), seed % 4, damage.substr(0, 3));
    const std::string message = refusal(text);
    RC_ASSERT(message.starts_with("test.yaml:") || message == "nothing was refused");
  }));
}

}  // namespace
}  // namespace skewlab
