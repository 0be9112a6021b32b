#include "runtime/results/migration/old_runs.hpp"

#include <algorithm>

#include "runtime/disk/hash.hpp"
#include "runtime/files/dependency_watch.hpp"
#include "runtime/growth/regrowth.hpp"
#include "runtime/results/migration/old_fingerprints.hpp"
#include "runtime/results/recording/result_writer.hpp"

namespace weft {

namespace {

using files::Dependency;
using files::FileState;

std::int64_t nanoseconds_of(Seconds time) {
  return std::chrono::duration_cast<std::chrono::nanoseconds>(time).count();
}

/// Turns the tasks of an old journal into results, parents first.
class Importer {
 public:
  Importer(const Workflow& workflow, const RunStatus& run, std::int64_t journal_time,
           const Workspace& workspace, const std::string& workflow_name)
      : workflow_(&workflow),
        results_(workflow, workspace, {workflow_name}),
        check_(results_, ends_, [](const File&, const results::Result&) { return false; }),
        writer_(results_, ends_, check_),
        fingerprints_(old_fingerprints_of(workflow, *workspace.disk)),
        journal_time_(journal_time) {
    for (const TaskStatus& task : run.tasks.with_placeholders()) {
      by_name_.emplace(task.name, &task);
      if (const AttemptStatus* const last = task.last_attempt())
        run_end_ = std::max(run_end_, nanoseconds_of(last->time_zero + last->end.value_or(last->start)));
    }
  }

  /// Imports the tasks that do not wait for an expansion.
  void import_ready_tasks() {
    const Graph& graph = workflow_->graph;
    ends_.resize(workflow_->tasks.size());
    is_imported_.resize(workflow_->tasks.size());
    PerTask<bool> is_held_up(graph.vertex_count());
    for (const TaskId vertex : graph.order()) {
      const bool is_task = !graph.is_join(vertex);
      if (is_task && !is_held_up[vertex] && !is_imported_[vertex]) import(vertex);
      if (!is_held_up[vertex] && !(is_task && will_grow(vertex))) continue;
      for (const Arc arc : graph.children(vertex)) is_held_up[arc.child] = true;
    }
  }

  void on_grown(const Splicing& splicing) {
    if (!splicing.fragments.empty()) {
      const PerTask<OldFingerprint> fingerprints =
          old_fingerprints_of(*workflow_, results_.disk(), splicing.fragments);
      while (fingerprints_.size() < fingerprints.size())
        fingerprints_.add(fingerprints[static_cast<TaskId>(fingerprints_.size())]);
    }
    results_.take_new_tasks();
    check_.upstream().forget_joins();
    import_ready_tasks();
  }

 private:
  const TaskStatus* named(const std::string& name) const {
    return by_name_.contains(name) ? by_name_.at(name) : nullptr;
  }
  bool will_grow(TaskId task) const {
    const TaskStatus* const read =
        workflow_->expansions.contains(task) ? named(workflow_->name_once_read(task)) : nullptr;
    return read != nullptr && !read->expansion_input.empty();
  }

  bool is_unchanged(TaskId task, const TaskStatus& past) const {
    const OldFingerprint& now = fingerprints_[task];
    // Later iterations may have changed the inputs of earlier ones.
    const bool is_of_loop = workflow_->tasks[task].role == Role::subworkflow_end ||
                            std::ranges::count(workflow_->tasks[task].variables, "WEFT_ITERATION",
                                               &Variables::value_type::first) > 0;
    return now.definition == past.fingerprint.definition &&
           (now.lacks_input || is_of_loop || now.inputs == past.fingerprint.inputs);
  }

  /// The journal has no times for the files that commands mention. A file written after the run counts as
  /// edited, unless it and the journal got their times from the same copy.
  void add_dependencies(TaskId task, const AttemptStatus& last, files::Observed& observed) {
    constexpr std::int64_t kOneCopy = 20'000'000;
    const TaskCommands commands = TaskCommands::of(*workflow_, task, results_.workspace().folder);
    DependencyWatch watch(results_.disk(), results_.versions(), writer_.input_plan_of(task),
                          results_.outputs_of(task), commands, commands.names(results_.disk()));
    watch.begin();
    files::Observed now;
    watch.end(now);
    for (Dependency& dependency : *now.mutable_dependencies()) {
      const bool is_named = dependency.kind() == Dependency::NAMED || dependency.kind() == Dependency::SCRIPT;
      const std::int64_t modified =
          is_named ? results_.disk().stat(dependency.name()).value_or(FileInfo{}).modified : 0;
      const bool is_of_run = modified >= nanoseconds_of(last.time_zero + last.start) && modified <= run_end_;
      if (modified > std::max(run_end_, journal_time_ + kOneCopy))
        dependency.set_version(~dependency.version());
      // The task may have written it itself.
      if (!is_of_run || dependency.kind() == Dependency::SCRIPT)
        *observed.add_dependencies() = std::move(dependency);
    }
  }

  /// The journal does not say who wrote which bytes, so weft may move these files but never deletes them. In
  /// a folder, only the files written while the task ran count as its own.
  files::Output output_of(const std::string& path, const TaskStatus& past, std::optional<Bytes> size) {
    constexpr Seconds kCoarseClock{0.02};
    const AttemptStatus& last = *past.last_attempt();
    const std::int64_t start = nanoseconds_of(last.time_zero + past.start() - kCoarseClock);
    const std::int64_t end =
        last.succeeded() ? nanoseconds_of(last.time_zero + last.end.value_or(last.start) + kCoarseClock)
                         : INT64_MAX;
    const auto top = is_node_local(path) ? std::nullopt : results_.disk().stat(path);
    const bool is_folder = top && top->is_folder() && !top->is_link;
    std::vector<FoundFile> found =
        is_folder ? walk(results_.disk(), path, FolderLinks::stop_at) : std::vector<FoundFile>();
    if (top) found.push_back({path, *top});
    std::erase_if(found, [&](const FoundFile& file) {
      return (is_folder || !size) && (file.info.modified < start || file.info.modified > end);
    });
    std::ranges::sort(found, {}, &FoundFile::path);

    files::Output output;
    output.set_path(path);
    output.set_is_folder(top && top->is_folder());
    for (FileState& file : results_.digests().states_of(found)) *output.add_files() = std::move(file);
    // An output that is gone or has another size must not match the record.
    if (size && !is_node_local(path) && (!top || (top->is_file() && top->size != size->count))) {
      FileState& file = output.files().empty() ? *output.add_files() : *output.mutable_files(0);
      file.set_path(path);
      file.set_size(size->count);
    }
    output.set_version(output.files().empty() ? hash_text(0, path) : 0);
    for (FileState& file : *output.mutable_files()) {
      file.set_origin(FileState::MIXED);
      output.set_version(output.version() + share_of(file));
    }
    return output;
  }

  static Outcome outcome_of(const TaskStatus& past, const AttemptStatus& last) {
    if (!past.expansion_input.empty()) return Outcome::has_read;
    if (past.has_result) return Outcome::success;
    if (past.state == TaskState::skipped && last.outcome == Outcome::declined) return Outcome::declined;
    return past.iterations_done > 0 ? Outcome::again : Outcome::stopped;
  }

  void import(TaskId task) {
    is_imported_[task] = true;
    const TaskStatus* const past =
        named(will_grow(task) ? workflow_->name_once_read(task) : workflow_->tasks[task].name);
    if (past == nullptr) return;
    const bool holds = is_unchanged(task, *past);
    if (const AttemptStatus* const last = past->last_attempt()) {
      const Outcome outcome = holds ? outcome_of(*past, *last) : Outcome::stopped;
      files::Observed observed;
      if (outcome != Outcome::stopped || past->state == TaskState::failed)
        add_dependencies(task, *last, observed);
      const std::vector<std::string> paths =
          workflow_->tasks[task].role == Role::work ? results_.outputs_of(task) : std::vector<std::string>();
      for (std::size_t position = 0; position < paths.size(); ++position) {
        // An attempt that was cut short may have spoilt what an earlier one wrote.
        const Bytes size = position < last->output_sizes.size() ? last->output_sizes[position] : Bytes{-1};
        *observed.add_outputs() =
            output_of(paths[position], *past, past->has_result ? std::optional(size) : std::nullopt);
      }
      writer_.record_end(task,
                         {.result = writer_.result_at_start(task),
                          .iteration = outcome == Outcome::again ? past->iterations_done : 1},
                         outcome, observed, past->expansion_input);
    }
    if (holds && past->state == TaskState::failed && !past->has_result) writer_.record_failure(task);
    const TaskState end = past->has_result ? TaskState::succeeded : past->state;
    if (holds && has_ended(end) && end != TaskState::cancelled)
      ends_[task] = check_.upstream().end_of(task, end);
  }

  const Workflow* workflow_;
  TaskResults results_;
  TaskEnds ends_;
  ResultCheck check_;
  ResultWriter writer_;
  PerTask<OldFingerprint> fingerprints_;
  std::int64_t journal_time_;
  std::int64_t run_end_ = 0;
  std::unordered_map<std::string_view, const TaskStatus*> by_name_;
  PerTask<bool> is_imported_;
};

}  // namespace

void import_old_run(Workflow workflow, const RunStatus& run, std::int64_t journal_time,
                    const Workspace& workspace, const std::string& workflow_name) {
  Importer importer(workflow, run, journal_time, workspace, workflow_name);
  importer.import_ready_tasks();
  regrow(workflow, run, [&](const Splicing& splicing) { importer.on_grown(splicing); });
}

}  // namespace weft
