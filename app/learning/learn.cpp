#include "app/learning/learn.hpp"

#include <algorithm>
#include <ranges>

#include <fmt/format.h>

#include "app/learning/earlier_jobs.hpp"
#include "app/learning/imported_run.hpp"
#include "app/workflow/past_runs.hpp"
#include "base/suggest.hpp"
#include "base/text.hpp"
#include "runtime/store/history.hpp"

namespace weft::app {
namespace {

std::string first_few_of(const std::set<std::string>& names) {
  constexpr std::size_t kMostListed = 5;
  std::vector<std::string> listed;
  for (const std::string& name : names | std::views::take(kMostListed)) listed.push_back(one_line(name));
  return fmt::format(
      "'{}'{}", fmt::join(listed, "', '"),
      names.size() > kMostListed ? fmt::format(" and {} more", names.size() - kMostListed) : "");
}

std::set<std::string> entries_of(const Workflow& workflow) {
  std::set<std::string> entries;
  for (const TaskId task : workflow.tasks.ids()) {
    if (can_learn(workflow, task)) entries.insert(workflow.step_of(task).name);
  }
  return entries;
}

std::vector<formats::RecordedTimes> read_times(const std::vector<std::string>& files, Observer& observer) {
  std::vector<formats::RecordedTimes> records;
  std::size_t unfinished = 0;
  for (const std::string& file : files) {
    records.push_back(formats::parse_recorded_times(read_input(file == "-" ? "/dev/stdin" : file), file));
    unfinished += records.back().unfinished;
  }
  if (unfinished > 0)
    observer.on_notice(fmt::format("left out {} with no time or no success", counted(unfinished, "task")));
  return records;
}

/// Slurm is asked only if a record names a node.
std::optional<ProbeCache> nodes_for(const std::vector<formats::RecordedTimes>& records) {
  const auto names_node = [](const formats::RecordedTimes& record) {
    return !record.times.empty() && !record.times.front().node.empty();
  };
  return std::ranges::any_of(records, names_node) ? nodes_of_this_cluster() : std::nullopt;
}

}  // namespace

LearnedTimes learn(const std::string& workflow_path, const Variables& parameters,
                   const std::vector<std::string>& files, Observer& observer) {
  WorkflowFile file = WorkflowFile::read(workflow_path, observer, parameters);
  if (file.workflow.is_trace)
    throw InputError(workflow_path + " is another tool's record of a run; name your own workflow first");
  const std::vector<formats::RecordedTimes> records = read_times(files, observer);
  const History history(file.workflow.name, file.folder());
  const Workflow workflow =
      PastRuns(file.folder(), history.recent_runs()).expand_as_expected(std::move(file.workflow)).workflow;

  LearnedTimes learned;
  std::set<std::string> unknown;
  std::vector<PastRun> runs;
  for (const bool has_uncompressed_sizes : {false, true}) {
    ImportedRun run(workflow, nodes_for(records));
    for (const formats::RecordedTimes& record : records) {
      if (record.has_uncompressed_sizes != has_uncompressed_sizes) continue;
      for (const formats::RecordedTime& time : record.times) {
        const std::string entry(run.add(time));
        entry.empty() ? void(unknown.insert(time.names.front()))
                      : learned.by_entry[entry].push_back(time.wall);
      }
    }
    runs.push_back(std::move(run).finish(has_uncompressed_sizes));
  }

  const std::set<std::string> entries = entries_of(workflow);
  std::ranges::copy_if(entries, std::back_inserter(learned.other_entries),
                       [&](const std::string& entry) { return !learned.by_entry.contains(entry); });
  if (!unknown.empty()) {
    const std::string mistake = fmt::format(
        "{} has no entry for {}{}", workflow_path, first_few_of(unknown),
        suggestion(*unknown.begin(), {learned.other_entries.begin(), learned.other_entries.end()}));
    if (learned.by_entry.empty()) throw InputError(mistake);
    observer.on_warning(mistake);
  }
  if (learned.by_entry.empty()) throw InputError("there is no time of a task that succeeded");
  for (const PastRun& run : runs) {
    if (!run.samples.empty()) history.add(run);
  }
  return learned;
}

}  // namespace weft::app
