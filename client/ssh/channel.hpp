#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "weft/ssh/host.hpp"

namespace weft::client {

/// Raise this for any change to a message that an older weft would misread.
inline constexpr int kProtocol = 1;
/// `weft remote` prints this, then its protocol and version. The client skips anything that a login prints
/// before it.
inline constexpr std::string_view kGreeting = "weft remote speaks ";

/// Thrown when the other side has closed the connection.
class ChannelClosed : public Interruption {
 public:
  ChannelClosed() : Interruption("the connection dropped") {}
};

/// Sends and receives frames over a stream, each prefixed by its length in four bytes. It does not own its
/// descriptors.
class Channel {
 public:
  /// Makes the server's end, which uses the standard input and output.
  Channel() = default;
  /// Makes the client's end. Writing to a closed socket raises no SIGPIPE, which could kill the program that
  /// uses this library.
  explicit Channel(int socket) : input_(socket), output_(socket) {}

  void send(std::string_view frame) const;
  std::string receive() const;
  /// Reads exactly `count` bytes that are not in a frame.
  std::string read(std::size_t count) const;

 private:
  int input_ = 0;
  int output_ = 1;
};

}  // namespace weft::client
