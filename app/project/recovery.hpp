#pragma once

#include "app/project/project.hpp"
#include "app/run/locked_run.hpp"

namespace weft::app {

/// Reads the project's record, and undoes the attempts that dead runs left open: it kills what is left of
/// them, keeps what they wrote, and puts the old outputs back. `own` is the run that this process holds, if
/// any. If it takes its agents over, its own attempts stay open.
void read_and_recover(Project& project, const LockedRun* own, Seconds node_timeout, Observer& observer);

}  // namespace weft::app
