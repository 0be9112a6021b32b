#pragma once

#include "app/observer.hpp"
#include "runtime/store/run_folder.hpp"

namespace weft::app {

/// Asks a run to stop, and does not wait for it. Throws an InputError if it is out of this machine's reach.
void cancel_run(const RunFolder& run, Observer& observer);

}  // namespace weft::app
