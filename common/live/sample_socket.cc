#include "common/live/sample_socket.h"

#include <fmt/format.h>

#include <cstring>

#include "common/text/errors.h"
#include "common/wire/datagram_codec.h"

namespace skewlab {

SampleSocket::SampleSocket(asio::io_context& io, const Udp::endpoint& local)
    : socket_(io, local.protocol()) {
  IoError error;
  if (socket_.bind(local, error)) {
    throw Failure(fmt::format("cannot use UDP port {} on {}: {}", local.port(),
                              local.address().to_string(), error.message()));
  }
  socket_.non_blocking(true);
  // The kernel cuts this down to net.core.rmem_max.
  socket_.set_option(Udp::socket::receive_buffer_size(8 << 20));
  const int on = 1;
  for (const int option : {SO_TIMESTAMPNS, SO_RXQ_OVFL}) {
    setsockopt(socket_.native_handle(), SOL_SOCKET, option, &on, sizeof on);
  }
  for (int i = 0; i < batch; ++i) {
    Slot& place = slots_[i];
    place.bytes.resize(largest_datagram + 1);
    place.vector = {place.bytes.data(), place.bytes.size()};
    headers_[i].msg_hdr.msg_iov = &place.vector;
    headers_[i].msg_hdr.msg_iovlen = 1;
    headers_[i].msg_hdr.msg_control = place.control.data();
  }
}

void SampleSocket::send(NodeId to, std::string_view packet) {
  if (const std::optional<Udp::endpoint>& peer = peers_[slot(to)]) {
    IoError ignored;
    socket_.send_to(asio::buffer(packet), *peer, 0, ignored);
  }
}

std::span<const SampleSocket::Packet> SampleSocket::receive() {
  for (int i = 0; i < batch; ++i) {
    headers_[i].msg_hdr.msg_controllen = slots_[i].control.size();
  }
  const int count =
      std::max(0, recvmmsg(socket_.native_handle(), headers_.data(), batch, 0, nullptr));
  for (int i = 0; i < count; ++i) {
    msghdr& header = headers_[i].msg_hdr;
    timespec arrived{};
    for (cmsghdr* note = CMSG_FIRSTHDR(&header); note != nullptr;
         note = CMSG_NXTHDR(&header, note)) {
      if (note->cmsg_type == SCM_TIMESTAMPNS) {
        std::memcpy(&arrived, CMSG_DATA(note), sizeof arrived);
      } else if (note->cmsg_type == SO_RXQ_OVFL) {
        std::memcpy(&dropped_, CMSG_DATA(note), sizeof dropped_);
      }
    }
    packets_[i] = {{slots_[i].bytes.data(), headers_[i].msg_len},
                   std::chrono::system_clock::time_point(std::chrono::seconds(arrived.tv_sec) +
                                                         Duration(arrived.tv_nsec))};
  }
  return std::span(packets_).first(count);
}

void SampleSocket::when_readable(const std::function<void()>& call) {
  socket_.async_wait(Udp::socket::wait_read, [call](IoError error) {
    if (!error) {
      call();
    }
  });
}

}  // namespace skewlab
