#pragma once

#include "app/observer.hpp"
#include "base/os/files.hpp"

namespace weft::app {

/// Makes edited or left-over outputs the user's own, and gives the number of files. Relative paths start from
/// `folder`, which must be absolute and lie in the project.
std::size_t accept_outputs(const os::Path& folder, const std::vector<std::string>& typed_paths,
                           Observer& observer);

}  // namespace weft::app
