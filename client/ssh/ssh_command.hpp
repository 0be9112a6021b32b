#pragma once

#include "base/os/process.hpp"
#include "weft/ssh/host.hpp"

namespace weft::client {

/// Whether ssh may ask for a passphrase, a second factor or trust in a new host.
enum class Prompts : std::uint8_t { allowed, never };

/// Gives the ssh command that starts `weft remote` on the host. It adds connection sharing and timeouts
/// unless the user's own settings have them.
os::Arguments ssh_command(const Host& host, Prompts prompts);

}  // namespace weft::client
