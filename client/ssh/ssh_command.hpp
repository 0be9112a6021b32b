#pragma once

#include "base/os/process.hpp"
#include "weft/ssh/host.hpp"

namespace weft::client {

/// Whether ssh may ask for a passphrase, a second factor or trust in a new host.
enum class Prompts : std::uint8_t { allowed, never };

/// Starts `weft remote` there. It adds a shared connection and time limits where the user's own settings
/// have none.
os::Arguments ssh_command(const Host& host, Prompts prompts);

}  // namespace weft::client
