// Whatever the decoders take must survive being sent on.
#include <cstdlib>

#include "common/wire/datagram_codec.h"
#include "common/wire/message_codec.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace skewlab;
  constexpr Shape shape{.states = 2, .inputs = 1, .channels = 1};
  DatagramCodec receiver(NodeId::learner, 0, shape);
  const auto [sender, sample] = receiver.decode({reinterpret_cast<const char*>(data), size});
  if (sample && !receiver.decode(DatagramCodec(*sender, 0, shape).encode(*sample)).sample) {
    std::abort();
  }
  wire::Frame frame;
  if (frame.ParseFromArray(data, static_cast<int>(size))) {
    const std::optional<Message> message = decode(frame, shape);
    if (message && !decode(encode(*message), shape)) {
      std::abort();
    }
  }
  return 0;
}
