#include "base/os/local_socket.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

namespace weft::os {
namespace {

/// An address holds only 108 bytes, so this names the folder by a descriptor.
Fd socket_at(const Path& path, int flags, int (*attach)(int, const sockaddr*, socklen_t)) {
  const Fd folder = open_file(path.parent_path(), O_PATH | O_DIRECTORY);
  sockaddr_un address{.sun_family = AF_UNIX};
  fmt::format("/proc/self/fd/{}/{}", folder.get(), path.filename().native())
      .copy(address.sun_path, sizeof address.sun_path - 1);
  Fd end(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | flags, 0));
  if (!end.is_open() || attach(end.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0)
    throw_errno("cannot use the socket " + path.native());
  return end;
}

bool is_own(const Fd& connection) {
  ucred peer{};
  socklen_t size = sizeof peer;
  return getsockopt(connection.get(), SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 && peer.uid == geteuid();
}

}  // namespace

Fd listen_at(const Path& path) {
  Fd listener = socket_at(path, SOCK_NONBLOCK, bind);
  if (listen(listener.get(), SOMAXCONN) != 0) throw_errno("cannot listen at " + path.native());
  return listener;
}

Fd accept_own(const Fd& listener) {
  while (true) {
    Fd connection(accept4(listener.get(), nullptr, nullptr, SOCK_NONBLOCK | SOCK_CLOEXEC));
    if (!connection.is_open() || is_own(connection)) return connection;
  }
}

Fd connect_to_own(const Path& path) {
  Fd connection = socket_at(path, 0, connect);
  if (is_own(connection)) return connection;
  throw std::system_error(std::make_error_code(std::errc::permission_denied),
                          path.native() + " is another user's");
}

}  // namespace weft::os
