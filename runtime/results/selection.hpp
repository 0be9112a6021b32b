#pragma once

#include <optional>
#include <string>
#include <vector>

#include "weft/model/workflow.hpp"
#include "weft/status/task_status.hpp"

namespace weft {

/// What the user says about which tasks to run. Each entry names a task, a sweep, a sub-workflow or an
/// output, or is a pattern of such names.
struct Choices {
  std::vector<std::string> targets;
  std::vector<std::string> forced;
  std::vector<std::string> only;

  bool empty() const { return targets.empty() && forced.empty() && only.empty(); }
};

/// Whether the choice names this task, or the sweep or sub-workflow that it is in.
bool names_task(const std::string& choice, const std::string& task);

/// Works out which tasks the choices force, and which they leave out. It follows the workflow as that grows.
class Selection {
 public:
  /// The workflow must outlive it. Relative paths start from its folder, or else from the current one.
  Selection(const Workflow& whole, std::string folder, Choices choices)
      : whole_(&whole), folder_(std::move(folder)), choices_(std::move(choices)) {}

  bool leaves_any_out() const { return !choices_.targets.empty() || !choices_.only.empty(); }
  bool is_forced(TaskId task) { return marks_of(task).forced_by.has_value(); }
  /// Says why a forced task runs.
  std::string reason_for_forcing(TaskId task);
  bool is_target(TaskId task) { return marks_of(task).is_target; }
  bool is_left_out(TaskId task) { return leaves_any_out() && !marks_of(task).is_wanted; }
  /// Whether a task that is to run depends on this one.
  bool is_needed(TaskId task) { return marks_of(task).is_needed; }
  /// Throws an InputError for a choice that names nothing.
  void require_known() const;

 private:
  struct Marks {
    bool is_target = false;
    /// The task itself, or a forced one that it depends on.
    std::optional<TaskId> forced_by;
    bool is_needed = false;
    bool is_wanted = false;
  };
  struct Matches {
    std::vector<TaskId> tasks;
    /// These may add a task that matches, once they are expanded.
    std::vector<TaskId> expanders;
  };

  const Marks& marks_of(TaskId task);
  void mark_all();
  Matches matches_of(const std::string& choice) const;
  void add_writers_of(const std::string& choice, Matches& matches) const;

  const Workflow* whole_;
  std::string folder_;
  Choices choices_;
  std::size_t task_count_ = 0;
  PerTask<Marks> marks_;
};

}  // namespace weft
