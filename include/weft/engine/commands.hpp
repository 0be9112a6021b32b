// The events that the engine gets from its driver, and the commands that it gives back.
#pragma once

#include <optional>
#include <span>
#include <variant>
#include <vector>

#include "weft/base/units.hpp"
#include "weft/model/attempt_result.hpp"
#include "weft/model/ids.hpp"
#include "weft/model/resources.hpp"
#include "weft/model/states.hpp"

namespace weft {

struct Attempt {
  TaskId task{};
  /// A task's first attempt has the number 1.
  int number = 0;

  bool operator==(const Attempt&) const = default;
};

struct AttemptEnd {
  Attempt attempt;
  /// If it has no output sizes, the workflow's count. Its times are not used.
  const AttemptResult& result;
  /// These count from the plan, as all the engine's times do.
  Seconds start{0};
  Seconds end{0};
  /// The share of its time that it would spend computing on a node of speed 1.
  std::optional<double> busy;
};

enum class Arrived : std::uint8_t {
  yes,
  no,
  /// The node that was to send the file cannot read it.
  no_such_copy,
};

struct StartAttempt {
  Attempt attempt;
  NodeId node{};
  /// If this is not zero, the node is full. It holds the attempt until fewer than this many are running.
  int lanes = 0;
  /// An input that could not be brought there. The driver then fails the attempt instead of starting it.
  std::optional<FileId> undelivered;
  /// The memory that its step asks for, or more if an earlier attempt ran out.
  Bytes memory;
  std::optional<Seconds> timeout;
  /// The other nodes of a task that spans several.
  std::vector<NodeId> partners;
  /// The iteration of its loop.
  int iteration = 1;
  /// It runs beside the task's attempt, which lags. It counts only if it takes that one's place.
  bool is_second = false;
};

/// The node should end the attempt, and report it as stopped.
struct StopAttempt {
  Attempt attempt;
  NodeId node{};
};

/// A task that has succeeded must run again, as a file that it wrote is lost and still needed.
struct ReopenTask {
  TaskId task{};
  FileId lost{};
};

/// The node has failed so many tasks that it gets no work for a while. If `failures` is zero, its quarantine
/// is over.
struct QuarantineNode {
  NodeId node{};
  std::size_t failures = 0;
};

/// A task reached its final state.
struct FinishTask {
  TaskId task{};
  TaskState state{};
  std::optional<TaskId> blocked_by;
};

struct StartTransfer {
  FileId file{};
  NodeId from{};
  NodeId to{};
  Bytes size;
  /// The task or join that it is for.
  TaskId reader{};
};

/// No task will read this copy again.
struct RemoveFile {
  FileId file{};
  NodeId node{};
};

/// The driver should ask Slurm for a further job. The job is known by the first of the nodes that stand for
/// it.
struct AskForJob {
  NodeId node{};
  /// This is a position in JobKinds::kinds.
  std::size_t kind = 0;
  Resources each;
  /// It should be able to run tasks for this long.
  Seconds length{0};
};

/// The job may be queued, running or gone already. No task runs in it.
struct EndJob {
  NodeId node{};
};

using Commands = std::vector<std::variant<StartAttempt, FinishTask, StartTransfer, RemoveFile, ReopenTask,
                                          QuarantineNode, StopAttempt, AskForJob, EndJob>>;

/// How a run treats its plan.
enum class Policy : std::uint8_t {
  /// Follows the plan while it holds. After that, idle nodes steal work and the rest is planned again.
  adaptive,
  /// Each node runs its planned tasks in their planned order, whatever happens.
  fixed,
  /// Ignores the plan. The task that has been ready longest goes to the node that has been idle longest.
  fifo,
};

}  // namespace weft
