#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "app/config/objective_changes.hpp"
#include "base/os/files.hpp"
#include "base/os/host.hpp"
#include "runtime/results/selection.hpp"
#include "runtime/wire/timing.hpp"
#include "slurm/syntax/protocol.hpp"
#include "weft/engine/commands.hpp"
#include "weft/model/workflow.hpp"
#include "weft/search/planner.hpp"

namespace weft::app {

enum class RunMode : std::uint8_t {
  /// All tasks run in one allocation, or on this machine.
  allocation,
  /// Each task is a Slurm job of its own.
  jobs,
  /// The run's own job asks for further ones, and ends them, as its plan needs them.
  elastic,
  /// A submission chooses between `allocation` and `elastic`.
  automatic,
};
inline constexpr std::array<std::string_view, 4> kModeNames{"allocation", "jobs", "elastic", "auto"};

enum class Resume : std::uint8_t { as_workflow_says, yes, no };

/// The order is that of os::log_level_names().
enum class LogLevel : std::uint8_t { trace, debug, info, warn, error, off };

std::string name_of(LogLevel level);

/// The settings of a run, which `weft run`, `weft submit` and `sbatch --dag-*` share. An empty path means
/// that none is given.
struct RunConfig {
  /// Agents, stand-ins and batch jobs run this program. Any front end but weft itself must set it.
  os::Path weft_program = os::this_program();

  PlanOptions search;
  ObjectiveChanges objectives;
  os::Path saved_plan_file;
  os::Path platform_file;
  bool uses_history = true;
  bool replans = true;

  RunMode mode = RunMode::automatic;
  /// Unless the user sizes the job, the run has at most this many nodes at once.
  std::size_t max_nodes = sbatch::kDefaultMaxNodes;
  /// In jobs mode, the queue holds at most this many of the run's tasks.
  std::size_t max_jobs = 50;
  /// The job returns the nodes that the rest of its plan does not use.
  bool gives_back = true;
  Seconds node_timeout = wire::Timing{}.node_timeout;

  /// This is what the job's --signal asks for.
  Checkpoint time_warning;

  Resume resume = Resume::as_workflow_says;
  Choices choices;
  Variables parameters;
  /// If this is set, stand-ins replace the tasks, with their times and file sizes multiplied by it.
  std::optional<double> replay_scale;
  os::Path run_dir;
  os::Path local_dir;
  LogLevel log_level = LogLevel::info;

  /// Applies the workflow's `resume: true`, unless the user has decided. A choice of tasks implies it too.
  void take_default_from(const Workflow& workflow);
  bool resumes() const { return resume == Resume::yes; }
  bool tasks_are_jobs() const { return mode == RunMode::jobs; }
  /// The run's tasks may run in other jobs than its own.
  bool has_further_jobs() const { return tasks_are_jobs() || mode == RunMode::elastic; }
  wire::Timing timing() const { return {node_timeout}; }
  Policy policy() const;
  /// Says how the run pays for nodes that it has to itself.
  BillingMode billing_mode() const;
  /// Reads the saved plan, if there is one. Throws an InputError if it cannot.
  PlanOptions planning() const;
  /// Lets a run refuse a bad saved plan before it changes anything.
  void require_readable_plan() const { planning(); }
};

}  // namespace weft::app
