#pragma once

#include <map>
#include <vector>

#include "weft/model/workflow.hpp"
#include "weft/status/run_status.hpp"

namespace weft {

/// What one run measured, in terms that hold for the next.
struct PastRun {
  /// One task that succeeded.
  struct Sample {
    std::uint64_t member = 0;
    NodeId node{};
    /// Less what it lost to transfers.
    Seconds wall{0};
    Seconds cpu{0};
    Bytes peak_memory;
    Bytes input_size;
    std::vector<Bytes> output_sizes;
  };

  PerNode<Hardware> nodes;
  /// By `step_key`.
  std::map<std::uint64_t, std::vector<Sample>> samples;
  /// By `course_key`, of the steps with a condition, a loop or a fallback.
  std::map<std::uint64_t, BranchScenario> scenarios;
  /// By `setup_key`.
  std::map<std::uint64_t, Seconds> setups;
  /// By the task's name, as far as there is room.
  std::map<std::string, ExpansionInput> expansion_inputs;
};

/// The same in any run for a step of this name, command, environment and cores. Histories store it: never
/// change how it is made.
std::uint64_t step_key(const Step& step);
std::uint64_t member_key(const Task& task);
std::uint64_t scenario_key(const Step& step);
std::uint64_t setup_key(const Setup& setup);

/// The total of each task's inputs, by sizes that may still change for the tasks not yet asked about.
class InputSizes {
 public:
  InputSizes(const Workflow& workflow, const IdVector<FileId, Bytes>& sizes)
      : workflow_(&workflow), sizes_(&sizes) {}

  Bytes of(TaskId task);

 private:
  Bytes own(TaskId vertex) const;

  const Workflow* workflow_;
  const IdVector<FileId, Bytes>* sizes_;
  std::map<TaskId, Bytes> joins_;
};

IdVector<FileId, Bytes> file_sizes_of(const Workflow& workflow);

/// Of a large run, an even sample. The workflow's own inputs must have their sizes. A node that was far
/// slower than earlier runs found it is left out, as it tells of a fault and not of its tasks.
PastRun digest_run(const Workflow& workflow, const Platform& platform, const RunStatus& status,
                   const PerNode<double>& node_slowdowns);

}  // namespace weft
