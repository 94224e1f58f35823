#include "common/live/connection.h"

#include <boost/asio/write.hpp>
#include <boost/endian/conversion.hpp>

namespace skewlab {
namespace {

constexpr std::size_t length_bytes = 4;

}  // namespace

Connection::Connection(Tcp::socket socket) : socket_(std::move(socket)) {
  // If the other end has gone already, the first read says so.
  IoError ignored;
  socket_.set_option(Tcp::no_delay(true), ignored);
  peer_ = socket_.remote_endpoint(ignored).address();
}

void Connection::start(std::size_t limit, Handlers handlers) {
  limit_ = limit;
  handlers_ = std::move(handlers);
  read();
}

void Connection::read() {
  socket_.async_read_some(asio::buffer(chunk_),
                          [this, self = shared_from_this()](IoError error, std::size_t size) {
                            if (error || !socket_.is_open()) {
                              close();
                              return;
                            }
                            silent_ticks_ = 0;
                            received_.append(chunk_.data(), size);
                            take_frames();
                            read();
                          });
}

void Connection::take_frames() {
  std::string_view rest = received_;
  wire::Frame frame;
  while (socket_.is_open() && rest.size() >= length_bytes) {
    const std::size_t length =
        boost::endian::load_big_u32(reinterpret_cast<const unsigned char*>(rest.data()));
    if (length <= limit_ && rest.size() < length_bytes + length) {
      break;
    }
    if (length > limit_ ||
        !frame.ParseFromArray(rest.data() + length_bytes, static_cast<int>(length))) {
      close();
      return;
    }
    rest.remove_prefix(length_bytes + length);
    handlers_.frame(frame);
  }
  received_.erase(0, received_.size() - rest.size());
  if (socket_.is_open() && handlers_.caught_up) {
    handlers_.caught_up();
  }
}

std::string Connection::framed(const wire::Frame& frame) {
  std::string bytes(length_bytes, '\0');
  frame.AppendToString(&bytes);
  boost::endian::store_big_u32(reinterpret_cast<unsigned char*>(bytes.data()),
                               bytes.size() - length_bytes);
  return bytes;
}

void Connection::send_framed(std::string_view bytes) {
  // A peer that talks but never reads is dropped at the next tick, before it uses up the memory.
  if (to_write_.size() <= largest_frame) {
    to_write_.append(bytes);
  }
  write();
}

void Connection::write() {
  if (!writing_.empty() || to_write_.empty()) {
    return;
  }
  writing_.swap(to_write_);
  // After an error, what the other end sent before it went is still read, up to the stream's end.
  asio::async_write(socket_, asio::buffer(writing_),
                    [this, self = shared_from_this()](IoError error, std::size_t /*size*/) {
                      if (!error) {
                        writing_.clear();
                        write();
                      }
                    });
}

void Connection::tick() {
  if (++silent_ticks_ * tick_period > std::chrono::seconds(5) || to_write_.size() > largest_frame) {
    close();
  }
}

void Connection::close() {
  if (socket_.is_open()) {
    const auto self = shared_from_this();
    IoError ignored;
    socket_.close(ignored);
    handlers_.closed();
  }
}

}  // namespace skewlab
