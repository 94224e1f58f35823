#include "common/wire/datagram_codec.h"

#include <algorithm>

namespace skewlab {

std::string_view DatagramCodec::encode(const Sample& sample) {
  outgoing_.Clear();
  outgoing_.set_sender(to_wire(node_));
  outgoing_.set_kind(static_cast<wire::Datagram::Kind>(sample.kind));
  outgoing_.set_sequence(sample.sequence);
  outgoing_.set_stamp_ns(sample.stamp.time_since_epoch().count());
  outgoing_.set_answers(sample.answers);
  if (sample.loop_delay != unknown_delay) {
    outgoing_.set_loop_delay(sample.loop_delay);
  }
  outgoing_.mutable_values()->Add(sample.values.begin(), sample.values.end());
  outgoing_.set_run(run_);
  outgoing_.SerializeToString(&bytes_);
  return bytes_;
}

bool DatagramCodec::well_formed(NodeId sender) const {
  if (!wire::Datagram::Kind_IsValid(incoming_.kind()) || !is_count(incoming_.sequence()) ||
      !is_time(incoming_.stamp_ns()) || !is_time(incoming_.answers()) ||
      incoming_.loop_delay() < 0) {
    return false;
  }
  if (incoming_.kind() != wire::Datagram::DATA) {
    return incoming_.values().empty();
  }
  return sender != NodeId::learner &&
         incoming_.values_size() == (sender == NodeId::plant ? shape_.states : shape_.channels) &&
         std::ranges::all_of(incoming_.values(), [](double value) { return std::isfinite(value); });
}

DatagramCodec::Decoded DatagramCodec::decode(std::string_view packet) {
  if (packet.size() > largest_datagram ||
      !incoming_.ParseFromArray(packet.data(), static_cast<int>(packet.size())) ||
      incoming_.run() != run_) {
    return {};
  }
  const std::optional<NodeId> sender = loop_node(incoming_.sender());
  if (!sender || sender == node_) {
    return {};
  }
  if (!well_formed(*sender)) {
    return {sender, std::nullopt};
  }
  return {sender,
          Sample{.kind = static_cast<SampleKind>(incoming_.kind()),
                 .loop_delay = incoming_.has_loop_delay() ? incoming_.loop_delay() : unknown_delay,
                 .sequence = incoming_.sequence(),
                 .stamp = Stamp(Duration(incoming_.stamp_ns())),
                 .answers = incoming_.answers(),
                 .values = std::span(incoming_.values().data(), incoming_.values_size())}};
}

}  // namespace skewlab
