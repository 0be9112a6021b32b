#include "client/ssh/channel.hpp"

#include <cstring>

#include <arpa/inet.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/os/files.hpp"

namespace weft::client {

void Channel::send(std::string_view frame) const {
  const std::uint32_t length = htonl(static_cast<std::uint32_t>(frame.size()));
  std::string bytes(sizeof length, '\0');
  std::memcpy(bytes.data(), &length, sizeof length);
  bytes += frame;
  for (std::string_view rest = bytes; !rest.empty();) {
    const ssize_t count =
        TEMP_FAILURE_RETRY(input_ == output_ ? ::send(output_, rest.data(), rest.size(), MSG_NOSIGNAL)
                                             : write(output_, rest.data(), rest.size()));
    if (count < 0) throw ChannelClosed();
    rest.remove_prefix(count);
  }
}

std::string Channel::read(std::size_t count) const try {
  std::string bytes = os::read_up_to(input_, count, "the connection");
  if (bytes.size() < count) throw ChannelClosed();
  return bytes;
} catch (const std::system_error&) {
  throw ChannelClosed();
}

std::string Channel::receive() const {
  constexpr std::uint32_t kLongest = 1U << 29U;
  std::uint32_t length = 0;
  std::memcpy(&length, read(sizeof length).data(), sizeof length);
  if (ntohl(length) > kLongest)
    throw AccessError(
        "something other than weft writes to the connection, such as a job that a login starts");
  return read(ntohl(length));
}

}  // namespace weft::client
