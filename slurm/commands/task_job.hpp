#pragma once

#include "base/os/process.hpp"
#include "slurm/commands/further_jobs.hpp"
#include "slurm/syntax/command_line.hpp"
#include "weft/model/workflow.hpp"

// The Slurm jobs of tasks under --dag-mode=jobs.
namespace weft::slurm {

struct TaskJob {
  const Step* step = nullptr;
  std::string name;
  Bytes memory;
  std::optional<Seconds> time_limit;
  /// These count if the task's script names none. With none here either, the site chooses.
  std::vector<std::string> partitions;
  /// The list is empty if Slurm is to choose.
  std::vector<std::string> nodes;
  os::Path log;
  os::Arguments command;

  /// Gives the flags for sbatch, including those of the workflow that hold for all its jobs.
  os::Arguments flags(const sbatch::CommandLine& of_workflow) const;
  /// The task's script limits its nodes in a way that the plan does not know of.
  bool places_itself() const;
};

/// Gives the time until the first job there reaches its limit, or zero if the user can see no job there.
Seconds time_until_room_on(const std::string& node);

}  // namespace weft::slurm
