#include "common/scenario/scenario_writer.h"
#include "common/wire/message_codec.h"

namespace skewlab {
namespace {

void put(const Matrix& matrix, wire::Matrix* out) {
  out->set_rows(matrix.rows());
  out->set_columns(matrix.cols());
  const Matrix by_rows = matrix.transpose();
  out->mutable_values()->Add(by_rows.data(), by_rows.data() + by_rows.size());
}

void put(const ClockReading& clock, wire::ClockReading* out) {
  out->set_at_ns(clock.at.time_since_epoch().count());
  out->set_offset_ns(clock.offset.count());
  out->set_drift_ppm(clock.drift_ppm);
}

void put(const Alignment& alignment, wire::Result::Alignment* out) {
  out->set_offset_s(alignment.offset_s);
  out->set_offset_error_s(alignment.offset_error_s);
  out->set_drift_ppm(alignment.drift_ppm);
  out->set_drift_error_ppm(alignment.drift_error_ppm);
  for (const OffsetStep& step : alignment.steps) {
    wire::Result::Alignment::Step* added = out->add_steps();
    added->set_at_s(step.at_s);
    added->set_size_s(step.size_s);
  }
  out->set_outliers(alignment.outliers);
  out->set_fit(alignment.fit);
  put(alignment.operating_state, out->mutable_operating_state());
  put(alignment.operating_input, out->mutable_operating_input());
}

void put(const Learned& learned, wire::Result* out) {
  out->set_method(static_cast<wire::Method>(learned.method));
  out->set_status(static_cast<wire::Result::Status>(learned.status));
  out->set_transitions(learned.transitions);
  for (const Iterate& iterate : learned.iterations) {
    wire::Result::Iterate* added = out->add_iterations();
    put(iterate.K, added->mutable_k());
    added->set_k_change(iterate.K_change);
    added->set_p_change(iterate.P_change);
  }
  put(learned.K, out->mutable_k());
  put(learned.P, out->mutable_p());
  put(learned.W2, out->mutable_w2());
  put(learned.W3, out->mutable_w3());
  out->set_accepted(learned.accepted);
  out->set_reason(learned.reason);
  if (learned.alignment) {
    put(*learned.alignment, out->mutable_alignment());
  }
}

void fill(const WindowReport& report, wire::Frame& frame) {
  wire::WindowReport* out = frame.mutable_window();
  out->set_index(report.index);
  out->set_age_ns(report.age.count());
  for (const Learned& learned : report.results) {
    put(learned, out->add_results());
  }
  out->set_least_loop_delay(report.loop_delay.least);
  out->set_most_loop_delay(report.loop_delay.most);
  out->set_state_bound(report.state_bound);
  out->set_input_bound(report.input_bound);
}

void fill(const Gain& gain, wire::Frame& frame) { *frame.mutable_gain() = encode_gain(gain); }

void fill(const GainNotice& notice, wire::Frame& frame) {
  frame.mutable_notice()->set_fallback(notice.fallback);
  *frame.mutable_notice()->mutable_gain() = encode_gain(notice.gain);
}

void fill(const Rows& rows, wire::Frame& frame) {
  wire::Rows* out = frame.mutable_rows();
  out->set_table(static_cast<wire::Rows::Table>(rows.table));
  out->mutable_times_ns()->Add(rows.times_ns.begin(), rows.times_ns.end());
  out->mutable_values()->Add(rows.values.begin(), rows.values.end());
}

void fill(const Progress& progress, wire::Frame& frame) {
  frame.mutable_progress()->set_steps(progress.steps);
  frame.mutable_progress()->set_diverged(progress.diverged);
}

void fill(const NodeStatus& status, wire::Frame& frame) {
  wire::NodeStatus* out = frame.mutable_status();
  put(status.clock, out->mutable_clock());
  for (const NodeId peer : loop_nodes) {
    const LinkCounters& counters = status.links[slot(peer)];
    wire::NodeStatus::Counters* added = out->add_links();
    added->set_peer(to_wire(peer));
    added->set_sent(counters.sent);
    added->set_lost(counters.lost);
    added->set_late(counters.late);
    added->set_repeated(counters.repeated);
    added->set_malformed(counters.malformed);
  }
  out->set_stray_packets(status.stray_packets);
  out->set_missed_deadlines(status.missed_deadlines);
}

void fill(const Injected& injected, wire::Frame& frame) {
  wire::Injected* out = frame.mutable_injected();
  out->set_ticket(injected.ticket);
  out->set_injection(injection_yaml(injected.injection));
  put(injected.before, out->mutable_before());
  put(injected.after, out->mutable_after());
}

}  // namespace

wire::Gain encode_gain(const Gain& gain) {
  wire::Gain out;
  out.set_window(gain.window);
  out.set_method(static_cast<wire::Method>(gain.method));
  put(gain.K, out.mutable_k());
  put(gain.P, out.mutable_p());
  return out;
}

wire::Frame encode(const Message& message) {
  wire::Frame frame;
  std::visit([&frame](const auto& body) { fill(body, frame); }, message);
  return frame;
}

}  // namespace skewlab
