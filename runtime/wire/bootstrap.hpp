#pragma once

#include "messages.pb.h"

// The run's key reaches agents through a pipe, so that it is in no file, argument or environment.
namespace weft::wire {

void write_bootstrap(int descriptor, const Bootstrap& bootstrap);
/// Leaves the descriptor open, as its end is a message too.
Bootstrap read_bootstrap(int descriptor);

}  // namespace weft::wire
