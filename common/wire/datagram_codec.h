#pragma once

#include <string>
#include <string_view>

#include "common/runtime/sample.h"
#include "common/wire/wire.h"

namespace skewlab {

// A command of the most channels that a scenario may have takes half of this.
constexpr std::size_t largest_datagram = 16384;

// Turns one node's samples into packets and back. A result is valid until the next call.
class DatagramCodec {
 public:
  struct Decoded {
    std::optional<NodeId> sender;  // absent if the packet is from no peer of this run
    std::optional<Sample> sample;  // absent if it is malformed
  };

  DatagramCodec(NodeId node, std::uint64_t run, Shape shape)
      : node_(node), run_(run), shape_(shape) {}

  std::string_view encode(const Sample& sample);
  Decoded decode(std::string_view packet);

 private:
  [[nodiscard]] bool well_formed(NodeId sender) const;

  NodeId node_;
  std::uint64_t run_;
  Shape shape_;
  wire::Datagram outgoing_;
  wire::Datagram incoming_;
  std::string bytes_;
};

}  // namespace skewlab
