// Turns the reliable channel's messages into frames and back.
#pragma once

#include "common/runtime/messages.h"
#include "common/wire/wire.h"

namespace skewlab {

wire::Frame encode(const Message& message);
// Nothing if the frame holds no such message, or one that does not fit the run.
std::optional<Message> decode(const wire::Frame& frame, Shape shape);

wire::Gain encode_gain(const Gain& gain);
std::optional<Gain> decode_gain(const wire::Gain& gain, Shape shape);

// When the frame was sent by its own account, unless that is after `now` or it gives none.
TrueTime time_sent(const wire::Frame& frame, TrueTime now);

}  // namespace skewlab
