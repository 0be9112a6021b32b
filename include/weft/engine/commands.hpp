// What the engine hears from its driver, and what it asks of it.
#pragma once

#include <optional>
#include <span>
#include <variant>
#include <vector>

#include "weft/base/units.hpp"
#include "weft/model/ids.hpp"
#include "weft/model/states.hpp"

namespace weft {

struct Attempt {
  TaskId task{};
  /// From 1.
  int number = 0;

  bool operator==(const Attempt&) const = default;
};

struct AttemptEnd {
  Attempt attempt;
  Outcome outcome = Outcome::success;
  Seconds start{0};
  Seconds end{0};
  /// The share of its time, as it would be at speed 1, that it spent computing.
  std::optional<double> busy;
  /// In the order of the task's outputs. If empty, they are as the workflow says.
  std::span<const Bytes> output_sizes;
  /// What it lost to transfers that shared its node's processors, and to waiting for a set-up.
  Seconds hindered{0};
  Bytes peak_memory;
  std::optional<int> exit_code;
};

enum class Arrived : std::uint8_t {
  yes,
  no,
  /// Its source cannot read it.
  no_such_copy,
};

struct StartAttempt {
  Attempt attempt;
  NodeId node{};
  /// If not zero, the node is full: it holds the attempt until fewer than this many are running.
  int lanes = 0;
  /// An input that could not be brought there. The driver then fails the attempt instead of starting it.
  std::optional<FileId> undelivered;
  /// Its step's, or more if it has run out of them.
  Bytes memory;
  std::optional<Seconds> timeout;
  /// The other nodes of a task that spans several.
  std::vector<NodeId> partners;
  /// The iteration of its loop.
  int iteration = 1;
};

/// Its node should end it, and report it as stopped.
struct StopAttempt {
  Attempt attempt;
  NodeId node{};
};

/// A task that has succeeded must run again, as a file that it wrote is lost and still needed.
struct ReopenTask {
  TaskId task{};
  FileId lost{};
};

/// The node has failed so much that it gets no work for a while; or with `failures` zero, it is tried again.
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

using Commands = std::vector<std::variant<StartAttempt, FinishTask, StartTransfer, RemoveFile, ReopenTask,
                                          QuarantineNode, StopAttempt>>;

/// How a run treats its plan.
enum class Policy : std::uint8_t {
  /// Follows it while it holds; then shares work with idle nodes, and plans the rest again.
  adaptive,
  /// Each node runs its planned tasks in their planned order, whatever happens.
  fixed,
  /// Ignores it: the task ready longest goes to the node idle longest.
  fifo,
};

}  // namespace weft
