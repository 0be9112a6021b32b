#include "planner/engine/elastic/job_scheduler.hpp"

#include <algorithm>
#include <cmath>

namespace weft::engine {

JobScheduler::JobScheduler(const JobProblem& problem, JobDrafts& drafts)
    : problem_(&problem),
      drafts_(&drafts),
      now_(problem.input().now),
      schedule_(problem.costs().task_count()),
      tasks_(problem.costs().graph().vertex_count()),
      ready_(problem.groups().size()),
      drawn_(problem.totals().size()),
      ends_at_places_(problem.place_count()) {
  for (std::uint32_t rank = 0; const TaskId task : problem.order()) tasks_[task].rank = rank++;
  for (const TaskId task : problem.costs().tasks()) {
    const ReplanInput::OfTask& known = problem.input().tasks[task];
    schedule_[task].node = known.node;
    if (known.phase == ReplanInput::Phase::ended) tasks_[task].draft = drafts.draft_on(known.node);
    if (known.phase == ReplanInput::Phase::running)
      start(task, drafts.draft_on(known.node), now_ + known.wait);
  }
  count_parents();
}

void JobScheduler::count_parents() {
  const Graph& graph = problem_->costs().graph();
  const auto phase_of = [&](TaskId task) { return problem_->input().tasks[task].phase; };
  for (const TaskId vertex : graph.order()) {
    for (const Edge& edge : graph.parents(vertex)) {
      const bool is_left = graph.is_join(edge.parent) ? tasks_[edge.parent].parents_left > 0
                                                      : phase_of(edge.parent) != ReplanInput::Phase::ended;
      tasks_[vertex].parents_left += is_left ? 1 : 0;
    }
    if (graph.is_join(vertex) || tasks_[vertex].parents_left > 0) continue;
    problem_->input().tasks[vertex].is_blocked ? blocked_.push_back(vertex) : make_ready(vertex);
  }
  if (ends_.empty() && firsts_.empty()) release_blocked();
}

void JobScheduler::release_blocked() {
  for (const TaskId task : std::exchange(blocked_, {})) make_ready(task);
}

Schedule JobScheduler::run() && {
  for (serve_ready(); !ends_.empty() || !firsts_.empty(); serve_ready()) {
    const Seconds next =
        std::min({ends_.empty() ? kNever : ends_.top().first, wake_, drafts_->next_opening()});
    if (next == kNever) {
      // No job can run it. It stays where it is, and the engine finds it stranded.
      const TaskId task = problem_->order()[firsts_.begin()->first];
      take_first_of(firsts_.begin()->second);
      start(task, std::nullopt, now_);
      continue;
    }
    now_ = next;
    drafts_->advance_to(now_);
    while (!ends_.empty() && ends_.top().first <= now_) {
      const TaskId task = ends_.top().second;
      ends_.pop();
      finish(task);
      release_blocked();
    }
  }
  return std::move(schedule_);
}

void JobScheduler::make_ready(TaskId task) {
  if (problem_->input().tasks[task].phase != ReplanInput::Phase::unstarted) return;
  note_inputs(task);
  const std::size_t group = problem_->group_of(task);
  if (!ready_[group].empty()) firsts_.erase({ready_[group].top(), group});
  ready_[group].push(tasks_[task].rank);
  firsts_.emplace(ready_[group].top(), group);
}

void JobScheduler::note_inputs(TaskId task) {
  OfTask& reader = tasks_[task];
  for (const Edge& edge : problem_->costs().graph().parents(task)) {
    const Seconds time = problem_->costs().mean_transfer_time(edge);
    reader.staging += time;
    if (time <= reader.saving) continue;
    reader.saving = time;
    reader.nearest = tasks_[edge.parent].draft;
  }
}

void JobScheduler::take_first_of(std::size_t group) {
  firsts_.erase({ready_[group].top(), group});
  ready_[group].pop();
  if (!ready_[group].empty()) firsts_.emplace(ready_[group].top(), group);
}

void JobScheduler::serve_ready() {
  wake_ = kNever;
  for (auto next = firsts_.begin(); next != firsts_.end();) {
    const auto first = *next;
    const auto [rank, group] = first;
    if (!is_throttled(problem_->groups()[group]) &&
        try_to_start(problem_->order()[rank], ready_[group].size()))
      take_first_of(group);
    next = firsts_.upper_bound(first);
  }
}

bool JobScheduler::is_throttled(const JobProblem::Group& group) const {
  return std::ranges::any_of(group.draws, [&](const auto& draw) {
    return drawn_[draw.first] > 0 && drawn_[draw.first] + draw.second > problem_->totals()[draw.first];
  });
}

JobScheduler::Option JobScheduler::option_at(std::size_t place, TaskId task, std::size_t waiting) {
  // Equal nodes never measure quite the same, so a job must be clearly faster to be kept or asked for.
  constexpr double kToKeep = 1.05;
  constexpr double kToAsk = 1.1;
  const NodeId example = problem_->example_of(place);
  const OfTask& known = tasks_[task];
  const JobKind* const kind = problem_->kind_at(place);
  const Seconds length = problem_->run_time(task, example) + known.staging;
  const JobDrafts::Wish wish{problem_->demand(task, example), length,
                             problem_->costs().workflow().step_of(task).checkpoint().is_set()};

  const bool is_near = known.nearest && drafts_->all()[*known.nearest].place == place &&
                       drafts_->has_room(*known.nearest, wish);
  if (const auto draft = is_near ? known.nearest : drafts_->find_room(place, wish)) {
    const bool is_spare = kind != nullptr && drafts_->all()[*draft].used.cores == 0;
    return {place, draft, now_,
            now_ + ((length - (is_near ? known.saving : Seconds{0})) * (is_spare ? kToKeep : 1))};
  }
  const Seconds opens = later(drafts_->earliest_new(place, wish.need), now_);
  const auto grown = drafts_->find_growth(place, wish, opens == kNever);
  if (grown || opens == now_) return {place, grown, now_, now_ + (length * kToAsk)};

  // The last of the tasks that wait would start only after the others. It is the one that a slower place
  // helps.
  const LeastFirst<Seconds>& ends = ends_at_places_[place];
  const Seconds free = std::min({opens, drafts_->next_opening(place), ends.empty() ? kNever : ends.top()});
  std::size_t lanes = std::max<std::size_t>(ends.size(), 1);
  if (kind != nullptr && opens != kNever)
    lanes = std::max<std::size_t>(
        lanes, std::size_t{1} * count_fitting(wish.need, kind->capacity) * kind->most_jobs);
  const std::size_t turns = 1 + ((waiting - 1) / lanes);
  return {place, std::nullopt, opens, free + (length * static_cast<double>(turns) * kToAsk)};
}

bool JobScheduler::try_to_start(TaskId task, std::size_t waiting) {
  Option best;
  Seconds next_chance = kNever;
  for (const std::size_t place : problem_->groups()[problem_->group_of(task)].places) {
    const Option option = option_at(place, task, waiting);
    if (option.score < best.score) best = option;
    if (option.start > now_) next_chance = sooner(next_chance, option.start);
  }
  if (best.start > now_) {
    wake_ = sooner(wake_, next_chance);
    return false;
  }
  const std::size_t draft =
      best.draft ? *best.draft
                 : drafts_->add_new(best.place, problem_->demand(task, problem_->example_of(best.place)));
  const OfTask& known = tasks_[task];
  start(task, draft,
        now_ + known.staging - (known.nearest == draft ? known.saving : Seconds{0}) +
            problem_->run_time(task, drafts_->all()[draft].node));
  return true;
}

void JobScheduler::start(TaskId task, std::optional<std::size_t> draft, Seconds end) {
  tasks_[task].draft = draft;
  schedule_[task] = {draft ? drafts_->all()[*draft].node : schedule_[task].node, now_, end};
  ends_.emplace(end, task);
  for (const auto& [total, count] : problem_->groups()[problem_->group_of(task)].draws)
    drawn_[total] += count;
  if (!draft) return;
  drafts_->start(*draft, task, problem_->demand(task, schedule_[task].node), end);
  ends_at_places_[drafts_->all()[*draft].place].push(end);
}

void JobScheduler::finish(TaskId task) {
  for (const auto& [total, count] : problem_->groups()[problem_->group_of(task)].draws)
    drawn_[total] -= count;
  if (const auto draft = tasks_[task].draft) {
    drafts_->finish(*draft, problem_->demand(task, schedule_[task].node));
    ends_at_places_[drafts_->all()[*draft].place].pop();
  }
  const Graph& graph = problem_->costs().graph();
  for (const Arc arc : graph.children(task)) {
    if (--tasks_[arc.child].parents_left > 0) continue;
    if (!graph.is_join(arc.child)) {
      make_ready(arc.child);
      continue;
    }
    for (const Arc joined : graph.children(arc.child)) {
      if (--tasks_[joined.child].parents_left == 0) make_ready(joined.child);
    }
  }
}

}  // namespace weft::engine
