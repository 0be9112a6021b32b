#include "runtime/coordinator/survival/takeover.hpp"

#include <algorithm>
#include <map>
#include <unordered_map>

#include <spdlog/spdlog.h>

#include "runtime/journal/attempt_records.hpp"
#include "runtime/journal/task_records.hpp"

namespace weft {

void Takeover::begin() {
  const std::vector<ResultKeeper::Inherited> attempts = run_->results.inherited_attempts();
  std::map<TaskId, bool> may_go_on;
  for (const ResultKeeper::Inherited& attempt : attempts) {
    if (attempt.task) may_go_on[attempt.task->index] = start_of(attempt).has_value();
  }
  commands_->check_all([&](TaskId task) {
    const WholeTaskId whole = run_->numbering.in_whole(task);
    const auto open = may_go_on.find(whole.index);
    const bool is_under_way = open != may_go_on.end();
    if ((is_under_way && !open->second) || !run_->results.has_inherited_result(whole, is_under_way))
      return false;
    run_->record(journal::check_record(task, true, ""));
    return true;
  });
  for (const ResultKeeper::Inherited& attempt : attempts) {
    if (adopt(attempt)) continue;
    spdlog::warn("{} cannot go on under this coordinator", attempt.began.plan().task());
    discarded_.push_back(attempt.began);
  }
}

std::optional<StartAttempt> Takeover::start_of(const ResultKeeper::Inherited& attempt) const {
  const results::Placement& placement = attempt.began.placement();
  const Platform& platform = run_->costs().platform();
  const auto node = platform.find(placement.node());
  if (!node || !attempt.task ||
      run_->workflow.rerun_decisions()[attempt.task->index].kind == RerunDecision::Kind::up_to_date)
    return std::nullopt;
  // If the journal lacks the job's start, the order for the attempt was never sent.
  if (const auto* const job = run_->engine.state().jobs.job_on(*node); job != nullptr && !job->is_up())
    return std::nullopt;
  const TaskId task = run_->numbering.in_left(*attempt.task);
  StartAttempt start{.attempt = {task, 1}, .node = *node, .iteration = std::max(placement.iteration(), 1)};
  for (const std::string& name : placement.partners()) {
    if (const auto partner = platform.find(name)) start.partners.push_back(*partner);
  }
  if (!run_->costs().can_run(task, *node) || std::ssize(start.partners) != run_->costs().partner_count(task))
    return std::nullopt;
  return start;
}

bool Takeover::adopt(const ResultKeeper::Inherited& attempt) {
  const std::optional<StartAttempt> placed = start_of(attempt);
  if (!placed) return false;
  const StartAttempt& start = *placed;
  const TaskId task = start.attempt.task;
  const engine::TaskTable& tasks = run_->engine.state().tasks;
  const bool is_remake = attempt.began.is_remake() && tasks[task].state == TaskState::succeeded;
  if (!tasks.is_ready(task) && !is_remake) return false;

  journal::Record record = journal::start_record(start, false);
  record.mutable_attempt_started()->set_is_inherited(true);
  record.mutable_attempt_started()->set_has_survived(
      std::ranges::count(run_->agents.hello(start.node).attempts(), attempt.began.plan().attempt()) > 0);
  run_->record(std::move(record));
  run_->engine.adopt(start, run_->status_of(task).attempts.back().start - run_->whole.epoch_start());
  run_->results.adopt(run_->numbering.in_whole(task), attempt.began);
  for (const results::Placement::Gpu& gpu : attempt.began.placement().gpus())
    start_orders_->take_gpu(task, run_->costs().platform().find(gpu.node()).value_or(start.node),
                            gpu.index());
  return true;
}

bool Takeover::has_unknown_attempt(NodeId node) const {
  const std::vector<Attempt> known = run_->engine.running_on(node);
  return std::ranges::any_of(run_->agents.hello(node).attempts(), [&](const std::string& name) {
    return std::ranges::none_of(
        known, [&](Attempt attempt) { return run_->open_attempt(attempt.task).plan().attempt() == name; });
  });
}

void Takeover::on_joined(NodeId node) {
  const wire::Hello& hello = run_->agents.hello(node);
  if (!known_agents_.emplace(node, hello.process()).second) return;
  if (has_unknown_attempt(node)) with_second_attempts_.emplace(node, hello.process());
  if (hello.files().empty()) return;
  std::unordered_map<std::string_view, std::uint64_t> versions;
  for (const wire::Hello::LocalFile& file : hello.files()) versions.emplace(file.path(), file.version());
  const Workflow& workflow = run_->costs().workflow();
  // Several tasks may declare one path, such as a task and its handler.
  std::map<std::string, bool> is_wanted;
  for (const FileId id : workflow.files.ids()) {
    const File& file = workflow.files[id];
    const auto found = versions.find(file.path);
    if (found != versions.end() && file.writer && !file.is_superseded)
      is_wanted[file.path] |= take_file(id, *file.writer, node, found->second);
  }
  for (const auto& [path, wanted] : is_wanted) {
    if (!wanted) run_->outbox.orders_for(node).add_removals(path);
  }
}

bool Takeover::take_file(FileId file, TaskId writer, NodeId node, std::uint64_t version) {
  const engine::EngineState& state = run_->engine.state();
  const File& described = state.workflow().files[file];
  if (state.tasks.is_running(writer)) return state.queues.node_of(writer) == node;
  if (!state.tasks[writer].result_is_valid ||
      version != run_->results.version_of_output(run_->numbering.in_whole(writer), described.path))
    return false;

  const std::vector<FileId>& outputs = state.workflow().tasks[writer].outputs;
  const auto position = static_cast<std::size_t>(std::ranges::find(outputs, file) - outputs.begin());
  const std::vector<AttemptStatus>& attempts = run_->status_of(writer).attempts;
  const std::span<const Bytes> sizes =
      attempts.empty() ? std::span<const Bytes>() : attempts.back().output_sizes;
  run_->engine.on_copy_found(file, node, position < sizes.size() ? sizes[position] : described.size);
  time_limit_->on_task_succeeded(writer, sizes);
  return true;
}

void Takeover::undo_discarded_if(const std::function<bool(const results::Began&)>& is_over) {
  std::erase_if(discarded_, [&](const results::Began& began) {
    if (!is_over(began)) return false;
    for (const std::string& name : began.placement().partners()) {
      if (const auto partner = run_->costs().platform().find(name))
        run_->outbox.orders_for(*partner).add_lost_attempts(began.plan().attempt());
    }
    run_->results.discard(began.plan().attempt());
    return true;
  });
}

void Takeover::on_adopted(NodeId node) {
  with_second_attempts_.erase({node, run_->agents.hello(node).process()});
  undo_discarded_if([&](const results::Began& began) {
    return began.placement().node() == run_->name_of(node) &&
           began.placement().process() == run_->agents.hello(node).process();
  });
}

void Takeover::tick() {
  std::erase_if(with_second_attempts_, [&](const auto& agent) {
    return run_->agents.overdue(agent.first, agent.second) >= Seconds{0};
  });
  undo_discarded_if([&](const results::Began& began) {
    const auto node = run_->costs().platform().find(began.placement().node());
    const Seconds overdue =
        node ? run_->agents.overdue(*node, began.placement().process()) : run_->now - timing_.silence();
    return overdue >= Seconds(began.patience_seconds());
  });
}

}  // namespace weft
