#pragma once

#include <map>

#include "agent/task/stage.hpp"

namespace weft::agent {

/// How far one set-up has got on this node. The first attempt that needs it runs it, and the others wait.
struct SetupState {
  enum class Kind : std::uint8_t { absent, running, done, failed };

  Kind kind = Kind::absent;
  /// The attempts that need a failed set-up report these.
  Ending failure{Outcome::success, ""};
  std::string output_tail;
};

/// The key is the set-up's identity.
using Setups = std::map<std::string, SetupState>;

}  // namespace weft::agent
