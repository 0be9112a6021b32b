#pragma once

#include <string>
#include <vector>

#include "runtime/record/workspace.hpp"

namespace weft {

// What a user may do about the files that the record knows.

/// Makes the files at and under the paths the user's own, as they are now: they are not stale, the task that
/// made them need not run again for them, and weft never deletes them. Gives how many the record knew.
std::size_t accept_files(const Workspace& workspace, const std::vector<std::string>& paths);

/// Moves these stale files to the kept ones, under this name, and takes them out of the record. Gives where
/// they are.
std::string keep_stale_files(const Workspace& workspace, const std::vector<std::string>& paths,
                             const std::string& name);

}  // namespace weft
