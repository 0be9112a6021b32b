// Unix sockets on which each end talks only to its own user. The path's length is not limited.
#pragma once

#include "base/os/files.hpp"

namespace weft::os {

/// The socket does not block. Throws a std::system_error.
Fd listen_at(const Path& path);
/// Gives a connection that does not block, or a closed descriptor if none waits. It drops those of other
/// users.
Fd accept_own(const Fd& listener);
/// Throws a std::system_error if nobody listens, or another user does.
Fd connect_to_own(const Path& path);

}  // namespace weft::os
