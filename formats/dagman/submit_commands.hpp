// The commands of HTCondor's submit files, by name. Any other name is only a macro.
#pragma once

#include <string>

#include "formats/dagman/macros.hpp"

namespace weft::formats {

/// A command may also be written as the attribute that it sets, such as RequestCpus or +OnExitRemove. Gives
/// nothing for a name that is no command. The name is in lower case.
std::string command_named(const std::string& name);

/// Defines the name as a macro, and also under its usual spelling if it is a command.
void define_command(Macros& macros, const std::string& name, const std::string& value);

/// Throws an InputError if a command is in effect that weft cannot honour, and that could change a result.
void refuse_unsupported_commands(const Macros& macros);

}  // namespace weft::formats
