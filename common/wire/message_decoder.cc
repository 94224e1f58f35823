#include <algorithm>

#include "common/scenario/limits.h"
#include "common/scenario/scenario_source.h"
#include "common/text/errors.h"
#include "common/wire/message_codec.h"

namespace skewlab {
namespace {

struct Malformed {};

void insist(bool holds) {
  if (!holds) {
    throw Malformed();
  }
}

Duration run_time(std::int64_t ns) {
  insist(ns >= 0 && Duration(ns) <= 2 * limits::duration);
  return Duration(ns);
}

std::int64_t counted(std::int64_t count) {
  insist(is_count(count));
  return count;
}

Matrix any_matrix(const wire::Matrix& in) {
  insist(std::uint64_t{in.rows()} * in.columns() == static_cast<std::size_t>(in.values_size()));
  if (in.values().empty()) {
    return {};
  }
  return Eigen::Map<const Matrix>(in.values().data(), in.columns(), in.rows()).transpose();
}

// Empty, or finite and of this size.
Matrix sized_matrix(const wire::Matrix& in, Index rows, Index columns) {
  Matrix matrix = any_matrix(in);
  insist(matrix.size() == 0 ||
         (matrix.rows() == rows && matrix.cols() == columns && matrix.allFinite()));
  return matrix;
}

Method take_method(wire::Method in) {
  insist(wire::Method_IsValid(in));
  return static_cast<Method>(in);
}

ClockReading take(const wire::ClockReading& in) {
  insist(is_time(in.offset_ns()) && std::abs(in.drift_ppm()) <= 1e6);
  return {TrueTime(run_time(in.at_ns())), Duration(in.offset_ns()), in.drift_ppm()};
}

Alignment take(const wire::Result::Alignment& in) {
  Alignment alignment;
  alignment.offset_s = in.offset_s();
  alignment.offset_error_s = in.offset_error_s();
  alignment.drift_ppm = in.drift_ppm();
  alignment.drift_error_ppm = in.drift_error_ppm();
  for (const wire::Result::Alignment::Step& step : in.steps()) {
    alignment.steps.push_back({step.at_s(), step.size_s()});
  }
  alignment.outliers = in.outliers();
  alignment.fit = in.fit();
  alignment.operating_state = any_matrix(in.operating_state()).reshaped();
  alignment.operating_input = any_matrix(in.operating_input()).reshaped();
  return alignment;
}

Learned take(const wire::Result& in, Shape shape) {
  insist(wire::Result::Status_IsValid(in.status()));
  Learned learned;
  learned.method = take_method(in.method());
  learned.status = static_cast<Status>(in.status());
  learned.transitions = in.transitions();
  for (const wire::Result::Iterate& iterate : in.iterations()) {
    learned.iterations.push_back({any_matrix(iterate.k()), iterate.k_change(), iterate.p_change()});
  }
  learned.K = sized_matrix(in.k(), shape.inputs, shape.states);
  learned.P = sized_matrix(in.p(), shape.states, shape.states);
  learned.W2 = sized_matrix(in.w2(), shape.inputs, shape.states);
  learned.W3 = sized_matrix(in.w3(), shape.inputs, shape.inputs);
  learned.accepted = in.accepted();
  learned.reason = in.reason();
  if (in.has_alignment()) {
    learned.alignment = take(in.alignment());
  }
  return learned;
}

WindowReport take(const wire::WindowReport& in, Shape shape) {
  insist(in.least_loop_delay() >= 0 && in.least_loop_delay() <= in.most_loop_delay());
  WindowReport report{.index = counted(in.index()),
                      .age = run_time(in.age_ns()),
                      .results = {},
                      .loop_delay = {in.least_loop_delay(), in.most_loop_delay()},
                      .state_bound = in.state_bound(),
                      .input_bound = in.input_bound()};
  for (const wire::Result& result : in.results()) {
    report.results.push_back(take(result, shape));
  }
  return report;
}

Gain take(const wire::Gain& in, Shape shape) {
  insist(!in.k().values().empty());
  return {in.window(), take_method(in.method()), sized_matrix(in.k(), shape.inputs, shape.states),
          sized_matrix(in.p(), shape.states, shape.states)};
}

Rows take(const wire::Rows& in, Shape shape) {
  const Index width = (in.table() == wire::Rows::INPUTS ? 0 : shape.states) +
                      (in.table() == wire::Rows::STATES ? 0 : shape.channels);
  insist(wire::Rows::Table_IsValid(in.table()) && !in.times_ns().empty() &&
         in.values_size() == in.times_ns_size() * width &&
         std::ranges::all_of(in.times_ns(), is_time));
  return {static_cast<Table>(in.table()),
          {in.times_ns().begin(), in.times_ns().end()},
          {in.values().begin(), in.values().end()}};
}

NodeStatus take(const wire::NodeStatus& in) {
  NodeStatus status{
      take(in.clock()), {}, counted(in.stray_packets()), counted(in.missed_deadlines())};
  for (const wire::NodeStatus::Counters& link : in.links()) {
    const std::optional<NodeId> peer = loop_node(link.peer());
    insist(peer.has_value());
    status.links[slot(*peer)] = {counted(link.sent()), counted(link.lost()), counted(link.late()),
                                 counted(link.repeated()), counted(link.malformed())};
  }
  return status;
}

Injected take(const wire::Injected& in) {
  try {
    return {parse_injection(in.injection(), "frame"), in.ticket(), take(in.before()),
            take(in.after())};
  } catch (const InputError&) {
    throw Malformed();
  }
}

}  // namespace

std::optional<Gain> decode_gain(const wire::Gain& gain, Shape shape) try {
  return take(gain, shape);
} catch (const Malformed&) {
  return std::nullopt;
}

std::optional<Message> decode(const wire::Frame& frame, Shape shape) try {
  switch (frame.body_case()) {
    case wire::Frame::kWindow:
      return take(frame.window(), shape);
    case wire::Frame::kGain:
      return take(frame.gain(), shape);
    case wire::Frame::kNotice:
      return GainNotice{frame.notice().fallback(), take(frame.notice().gain(), shape)};
    case wire::Frame::kRows:
      return take(frame.rows(), shape);
    case wire::Frame::kProgress:
      return Progress{counted(frame.progress().steps()), frame.progress().diverged()};
    case wire::Frame::kStatus:
      return take(frame.status());
    case wire::Frame::kInjected:
      return take(frame.injected());
    default:
      return std::nullopt;
  }
} catch (const Malformed&) {
  return std::nullopt;
}

TrueTime time_sent(const wire::Frame& frame, TrueTime now) {
  return frame.has_sent_ns() && frame.sent_ns() >= 0
             ? std::min(TrueTime(Duration(frame.sent_ns())), now)
             : now;
}

}  // namespace skewlab
