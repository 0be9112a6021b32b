#pragma once

#include <string>

#include "weft/model/platform.hpp"
#include "weft/model/workflow.hpp"

// The generic resources and licences that the site has. Slurm is asked once.
namespace weft::slurm {

struct Licence {
  std::int64_t total = 0;
  std::int64_t free = 0;
};

/// Gives null if the site has no licence of that name.
const Licence* find_licence(const std::string& name);
/// The name may include a type, as in `nvme:fast`.
bool is_generic_resource(const std::string& name);

/// Reads a list of generic resources. One that has a type counts under its name both with and without that.
Supplies supplies_in(std::string_view gres);
/// Adds the licences that the workflow's tasks name to each node.
void add_licences(const Workflow& workflow, Platform& platform);

}  // namespace weft::slurm
