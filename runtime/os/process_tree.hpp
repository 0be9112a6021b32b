#pragma once

#include <sys/types.h>

namespace weft::os {

/// Makes this process the parent of any descendant whose own parent ends, so that none can slip away.
void adopt_orphans();

/// Signals the process group that `leader` leads, and its descendants that left the group.
void signal_tree(pid_t leader, int signal);

/// Kills and reaps every descendant of this process.
void kill_descendants();

}  // namespace weft::os
