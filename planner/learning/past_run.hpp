#pragma once

#include <map>
#include <vector>

#include "planner/learning/definition.hpp"
#include "weft/model/workflow.hpp"
#include "weft/status/run_status.hpp"

namespace weft {

/// What one run measured, in a form that later runs can learn from.
struct PastRun {
  /// One task that succeeded.
  struct Sample {
    std::uint64_t member = 0;
    NodeId node{};
    /// This excludes the time that the task lost to transfers.
    Seconds wall{0};
    Seconds cpu{0};
    Bytes peak_memory;
    Bytes input_size;
    std::vector<Bytes> output_sizes;
    /// Another tool's record may lack it.
    bool has_input_size = true;
  };

  PerNode<Hardware> nodes;
  /// The key is `step_key`. An empty list means that Slurm's accounting was asked, and knew nothing.
  std::map<std::uint64_t, std::vector<Sample>> samples;
  /// The key is `definition_key`.
  std::map<std::uint64_t, Definition> definitions;
  /// Otherwise the samples have the sizes of their inputs as those are stored.
  bool counts_uncompressed = true;
  /// It is another tool's record.
  bool is_imported = false;
  /// The key is `scenario_key`. Only steps with a condition, a loop or a fallback have an entry.
  std::map<std::uint64_t, BranchScenario> scenarios;
  /// The key is `setup_key`.
  std::map<std::uint64_t, Seconds> setups;
  /// The key is the task's name. Inputs that exceed a size limit are left out.
  std::map<std::string, ExpansionInput> expansion_inputs;

  /// Gives the list for the step's samples, which it adds if there is none.
  std::vector<Sample>& samples_of(const Step& step);
};

/// A hash of the step's name, command, environment and cores. History files store these keys, so never change
/// how they are computed.
std::uint64_t step_key(const Step& step);
std::uint64_t member_key(const Task& task);
std::uint64_t scenario_key(const Step& step);
std::uint64_t setup_key(const Setup& setup);

/// Sums the sizes of each task's inputs. A file's size may change until the first task that reads it is asked
/// about.
class InputSizes {
 public:
  InputSizes(const Workflow& workflow, const IdVector<FileId, Bytes>& sizes, bool counts_uncompressed)
      : workflow_(&workflow), sizes_(&sizes), counts_uncompressed_(counts_uncompressed) {}

  Bytes of(TaskId task);

 private:
  Bytes own(TaskId vertex) const;

  const Workflow* workflow_;
  const IdVector<FileId, Bytes>* sizes_;
  bool counts_uncompressed_;
  std::map<TaskId, Bytes> joins_;
};

IdVector<FileId, Bytes> file_sizes_of(const Workflow& workflow);

/// Extracts what later runs can learn from, or an even sample of it for a large run. The workflow's external
/// inputs must have their sizes. A node that was far slower than in earlier runs is left out, because its
/// times show a fault.
PastRun digest_run(const Workflow& workflow, const Platform& platform, const RunStatus& status,
                   const PerNode<double>& node_slowdowns);

}  // namespace weft
