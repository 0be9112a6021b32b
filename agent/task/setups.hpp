#pragma once

#include <map>

#include "runtime/wire/messages.pb.h"
#include "weft/model/states.hpp"

namespace weft {

/// The set-ups of one node. The first task that needs one runs it, and the others wait.
class Setups {
 public:
  struct State {
    enum class Kind : std::uint8_t { absent, running, done, failed };

    Kind kind = Kind::absent;
    /// Of a failure.
    Outcome outcome = Outcome::success;
    std::string cause;
    std::string output_tail;
  };

  State& of(const wire::StartTask& order) { return states_[order.setup().identity()]; }

 private:
  std::map<std::string, State> states_;
};

}  // namespace weft
