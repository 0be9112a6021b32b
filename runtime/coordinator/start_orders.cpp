#include "runtime/coordinator/start_orders.hpp"

#include <algorithm>
#include <ranges>

#include <fmt/format.h>

#include "base/text.hpp"
#include "runtime/coordinator/stages.hpp"

namespace weft {
namespace {

/// The attempt's number as the task sees it. It counts within one iteration of a loop, and across resumes.
std::uint32_t number_of_next_attempt(const TaskStatus& past) {
  std::size_t first = past.attempt_count();
  while (first > 0 && past.attempt(first - 1).outcome != Outcome::again) --first;
  return static_cast<std::uint32_t>(past.attempt_count() - first + 1);
}

void add_fresh_inputs(const Workflow& workflow, TaskId reader, NodeId node, const RunContext& run,
                      wire::StartTask& start) {
  // Looking at one file refreshes its whole folder.
  constexpr std::size_t kMostLookedAt = 32;
  const std::vector<FileId>& inputs = workflow.own_inputs(reader);
  for (const FileId id : std::span(inputs).last(std::min(inputs.size(), kMostLookedAt))) {
    const File& file = workflow.files[id];
    if (!file.writer || is_node_local(file.path)) continue;
    const TaskStatus& writer = run.status_of(*file.writer);
    if (writer.has_result && !writer.attempts.empty() &&
        (writer.attempts.back().further_node || writer.attempts.back().node != node))
      start.add_fresh_inputs(file.path);
  }
}

/// A command that calls an MPI launcher or srun starts its own copies on the other nodes.
bool names_launcher(const Command& command) {
  const auto* script = std::get_if<std::string>(&command);
  std::string text = script != nullptr
                         ? *script
                         : fmt::to_string(fmt::join(std::get<std::vector<std::string>>(command), " "));
  std::ranges::replace_if(
      text, [](unsigned char letter) { return std::isalnum(letter) == 0 && letter != '_'; }, ' ');
  return std::ranges::any_of(split(text, ' '), [](const std::string& word) {
    return word == "srun" || word == "mpirun" || word == "mpiexec";
  });
}

void describe_checkpoint(const Checkpoint& checkpoint, wire::Checkpoint& order) {
  order.set_signal(checkpoint.signal);
  order.set_grace_seconds(checkpoint.grace.count());
  order.set_receiver(static_cast<std::uint32_t>(checkpoint.receiver));
  order.set_is_only_for_time_limit(checkpoint.is_only_for_time_limit);
}

}  // namespace

StartOrders::StartOrders(const Costs& costs, const Agents& agents, bool tasks_are_jobs)
    : costs_(&costs), agents_(&agents), tasks_are_jobs_(tasks_are_jobs) {
  take(costs);
}

void StartOrders::take(const Costs& costs) {
  costs_ = &costs;
  stream_names_.reset();
  saved_paths_.clear();
  read_files_.clear();
  const Workflow& workflow = costs.workflow();
  for (const Task& task : workflow.tasks) {
    const Step& step = workflow.steps[task.step];
    limits_gpus_ |= step.needs.gpus > 0 && !tasks_are_jobs_;
  }
  for (const File& file : workflow.files) {
    if ((tasks_are_jobs_ || !file.writer) && is_node_local(file.path) && !file.is_superseded)
      saved_paths_.insert(file.path);
  }
  if (!tasks_are_jobs_) return;
  for (const auto& [task, expansion] : workflow.expansions)
    read_files_.insert(expansion.wanted.begin(), expansion.wanted.end());
  for (const TaskId vertex : workflow.graph.vertices())
    read_files_.insert(workflow.own_inputs(vertex).begin(), workflow.own_inputs(vertex).end());
}

wire::StartTask StartOrders::make(const StartAttempt& command, const RunContext& run) {
  const Workflow& workflow = costs_->workflow();
  const Attempt attempt = command.attempt;
  const TaskStatus& past = run.status_of(attempt.task);
  const Task& task = workflow.tasks[attempt.task];
  const Step& step = workflow.steps[task.step];
  wire::StartTask start;
  start.set_task(index_of(attempt.task));
  start.set_attempt(attempt.number);
  // What is left of the workflow no longer tells which inputs come from tasks that were up to date.
  describe_task(run.workflow.whole(), run.numbering.in_whole(attempt.task).index, start);
  start.set_cores(step.needs.cores);
  describe_stages(workflow, command, past, start);
  const bool is_work = task.role == Role::work;
  add_fresh_inputs(workflow, attempt.task, command.node, run, start);
  for (const Edge& edge : std::views::reverse(workflow.graph.parents(attempt.task))) {
    if (!workflow.graph.is_join(edge.parent)) break;
    add_fresh_inputs(workflow, edge.parent, command.node, run, start);
  }
  start.set_timeout_seconds(command.timeout.value_or(Seconds{0}).count());
  start.set_memory_bytes(command.memory.count);
  start.set_declares_memory(step.needs.memory.count > 0);
  start.set_attempt_of_run(number_of_next_attempt(past));
  start.set_clears_local(!past.attempts.empty() && command.iteration == 1);
  start.set_lanes(command.lanes);
  if (step.batch && is_work) {
    describe_batch(*step.batch, attempt.task, *start.mutable_batch());
    if (!stream_names_) stream_names_.emplace(run.workflow.whole(), tasks_are_jobs_);
    const TaskId in_whole = run.numbering.in_whole(attempt.task).index;
    start.mutable_batch()->set_output(stream_names_->own_pattern(in_whole, step.batch->output));
    start.mutable_batch()->set_errors(stream_names_->own_pattern(in_whole, step.batch->errors));
  }
  if (const Checkpoint& checkpoint = run.engine.state().limits.checkpoint_of(step);
      checkpoint.is_set() && is_work)
    describe_checkpoint(checkpoint, *start.mutable_checkpoint());
  start.set_is_step(is_work && step.nodes > 1 && !step.batch && !names_launcher(step.command));
  add_shares(command, start);
  add_saved_files(attempt.task, run, start);
  return start;
}

void StartOrders::describe_batch(const BatchSettings& settings, TaskId task,
                                 wire::StartTask::Batch& batch) const {
  batch.set_ranks(settings.ranks);
  batch.set_cores_per_rank(settings.cores_per_rank);
  batch.set_job_name(settings.job_name.empty() ? costs_->workflow().step_of(task).name : settings.job_name);
  batch.set_input(settings.input);
  batch.set_appends(settings.appends);
  batch.set_opens_own_streams(settings.is_wrapped);
  batch.set_is_array(!settings.indices.empty());
  batch.set_path(settings.path);
  batch.set_path_in_command(settings.path_in_command);
  if (settings.text) batch.set_text(*settings.text);
  if (!settings.macros.empty()) batch.set_filled_text(fill_macros(batch.text(), settings.macros));
  batch.set_exports(static_cast<std::uint32_t>(settings.exports));
  *batch.mutable_exported_names() = {settings.exported_names.begin(), settings.exported_names.end()};
  if (settings.time_warning.is_set())
    describe_checkpoint(settings.time_warning, *batch.mutable_time_warning());
}

void StartOrders::add_shares(const StartAttempt& command, wire::StartTask& start) {
  if (!limits_gpus_ && command.partners.empty()) return;
  start.set_limits_gpus(limits_gpus_);
  std::vector<NodeId> nodes = command.partners;
  nodes.insert(nodes.begin(), command.node);
  for (const NodeId node : nodes) {
    wire::StartTask::Share& share = *start.add_shares();
    share.set_node(tasks_are_jobs_ ? costs_->platform().nodes[node].name : agents_->hello(node).node());
    const auto& granted = agents_->hello(node).gpus();
    for (int place = 0;
         place < granted.size() && share.gpus_size() < costs_->needs(command.attempt.task).gpus; ++place) {
      if (take_gpu(command.attempt.task, node, place)) share.add_gpus(granted[place]);
    }
  }
}

bool StartOrders::take_gpu(TaskId task, NodeId node, int index) {
  if (!busy_gpus_.emplace(node, index).second) return false;
  held_gpus_.emplace(task, std::pair(node, index));
  return true;
}

std::vector<std::pair<NodeId, int>> StartOrders::gpus_of(TaskId task) const {
  std::vector<std::pair<NodeId, int>> gpus;
  for (auto [held, end] = held_gpus_.equal_range(task); held != end; ++held) gpus.push_back(held->second);
  return gpus;
}

void StartOrders::on_attempt_over(TaskId task) {
  while (const auto held = held_gpus_.extract(task)) busy_gpus_.erase(held.mapped());
}

void StartOrders::on_attempt_over(TaskId task, NodeId node) {
  for (auto [held, end] = held_gpus_.equal_range(task); held != end;) {
    const bool is_there = held->second.first == node;
    if (is_there) busy_gpus_.erase(held->second);
    held = is_there ? held_gpus_.erase(held) : std::next(held);
  }
}

std::string StartOrders::outermost_local(const std::string& path) const {
  for (std::size_t end = path.find('/'); end != std::string::npos; end = path.find('/', end + 1)) {
    if (saved_paths_.contains(std::string_view(path).substr(0, end))) return path.substr(0, end);
  }
  return path;
}

void StartOrders::add_saved_files(TaskId task, const RunContext& run, wire::StartTask& start) const {
  if (saved_paths_.empty()) return;
  const Workflow& workflow = costs_->workflow();
  for (const FileId input : workflow.inputs_of(task)) {
    const File& file = workflow.files[input];
    const bool is_saved = !file.writer || (tasks_are_jobs_ && run.status_of(*file.writer).has_result);
    if (is_saved && saved_paths_.contains(file.path)) start.add_saved_inputs(outermost_local(file.path));
  }
  for (const FileId output : workflow.tasks[task].outputs) {
    const std::string& path = workflow.files[output].path;
    // Each iteration of a loop is a job, and finds what the one before it wrote.
    const bool is_kept = read_files_.contains(output) || (tasks_are_jobs_ && start.iteration() > 0);
    if (!is_kept || !saved_paths_.contains(path) || workflow.tasks[task].role != Role::work) continue;
    start.add_saved_outputs(outermost_local(path));
    if (start.iteration() > 1) start.add_saved_inputs(outermost_local(path));
  }
}

}  // namespace weft
