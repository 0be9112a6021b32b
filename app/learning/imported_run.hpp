#pragma once

#include <map>
#include <set>

#include "formats/times/recorded_times.hpp"
#include "planner/learning/past_run.hpp"
#include "runtime/store/probe_cache.hpp"

namespace weft::app {

/// Turns other tools' records into a run of a workflow's history.
class ImportedRun {
 public:
  /// The workflow must outlive it. `nodes` knows the speeds of the nodes that the records name.
  ImportedRun(const Workflow& workflow, std::optional<ProbeCache> nodes);

  /// Gives the name of the entry that the time belongs to, or an empty one if there is none.
  std::string_view add(const formats::RecordedTime& time);
  /// Of very many times, it keeps an even sample for each entry.
  PastRun finish(bool has_uncompressed_sizes) &&;

 private:
  struct Target {
    /// The members of a sweep may have steps of their own.
    std::set<StepId> steps;
    /// This is set if the name is that of one member of a sweep.
    std::optional<TaskId> member;
  };

  const Target* find(const std::vector<std::string>& names) const;
  NodeId node_for(const formats::RecordedTime& time);

  const Workflow* workflow_;
  std::optional<ProbeCache> nodes_;
  std::map<std::string, Target> targets_;
  std::map<std::string, Target> targets_in_lower_case_;
  std::map<std::pair<double, double>, NodeId> node_ids_;
  PastRun run_;
};

/// Whether the task runs a command, or stands for a sweep whose members are not known yet.
bool can_learn(const Workflow& workflow, TaskId task);

/// Gives the name under which Slurm knows the script's jobs.
std::string job_name_of(const BatchSettings& script);

}  // namespace weft::app
