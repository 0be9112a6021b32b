// Slurm's own commands, which come later on the PATH.
#pragma once

#include "base/os/process.hpp"

namespace weft::shims {

/// Whether this machine is part of a cluster, and has Slurm's own command.
bool has_real(const std::string& name);
/// Replaces this process with Slurm's own command. Throws an InputError if there is no cluster.
[[noreturn]] void become_real(const std::string& name, os::Arguments arguments);
os::Captured ask_real(const std::string& name, os::Arguments arguments);

}  // namespace weft::shims
