#include "controller_node/probe.h"

namespace skewlab {

Probe::Probe(ProbeSettings settings, Duration command_period, std::uint64_t seed)
    : settings_(std::move(settings)), command_period_(command_period), draws_(seed, "probe") {}

void Probe::add(std::int64_t commands_so_far, std::span<double> command) {
  // The same signal on two channels would excite only their sum. Steps of about the golden angle
  // keep the channels' phases apart, differently for each sine.
  constexpr double phase_step = 2.4;
  const Duration time = commands_so_far * command_period_;
  if (settings_.until && time >= *settings_.until) {
    return;
  }
  for (Index channel = 0; channel < channels(); ++channel) {
    double sum = settings_.bias[channel];
    if (const double deviation = settings_.gaussian[channel]; deviation > 0) {
      sum += deviation * draws_.normal();
    }
    double shift = 0;
    for (const Sine& sine : settings_.sines) {
      shift += static_cast<double>(channel) * phase_step;
      sum += sine.amplitude[channel] *
             std::sin(sine.frequency_rad_s * to_seconds(time) + sine.phase + shift);
    }
    command[channel] += sum;
  }
}

}  // namespace skewlab
