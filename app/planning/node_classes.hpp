#pragma once

#include <string>
#include <vector>

#include "slurm/sizing/candidates.hpp"

namespace weft::app {

/// Nodes of one partition that the workflow's tasks cannot tell apart, so that a job may take any of them.
struct NodeClass {
  /// It has the least memory and the mean speed of them all, and only the features that matter.
  Node example;
  /// They are sorted.
  std::vector<std::string> names;
  /// Some task's constraint names each of these features.
  std::vector<std::string> required;
};

/// `known` has the nodes' speeds. A node that it lacks is left out.
std::vector<NodeClass> classes_in(const slurm::Candidates& candidates, const Platform& known,
                                  const Workflow& workflow);

/// Joins the classes that can hold the step, for a task that needs more nodes than any of them has. The
/// result has what they all have, and no nodes if there is no such class.
NodeClass joined_for(const Step& step, const std::vector<NodeClass>& classes);

}  // namespace weft::app
