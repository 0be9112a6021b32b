#pragma once

#include <string>
#include <vector>

#include "runtime/record/workspace.hpp"

namespace weft {

// The changes to the record that `weft accept` and `weft clean --stale` make.

/// Makes the files at and under the paths the user's own, as they are now. They are then not stale, their
/// task need not run again, and weft never deletes them. Gives how many of them the record knew.
std::size_t accept_files(const Workspace& workspace, const std::vector<std::string>& paths);

/// Moves stale files to the kept files, in a folder called `name`, and removes them from the record. Gives a
/// text that says where they went.
std::string keep_stale_files(const Workspace& workspace, const std::vector<std::string>& paths,
                             const std::string& name);

}  // namespace weft
