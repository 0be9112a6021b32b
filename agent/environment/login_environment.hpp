#pragma once

#include <string>
#include <vector>

namespace weft::agent {

/// Gives the variables of a fresh login shell of this user, as NAME=value. Slurm starts a job from these if
/// --export does not pass on all of the submitter's. The shell runs only once.
const std::vector<std::string>& login_environment();

}  // namespace weft::agent
