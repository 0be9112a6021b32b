#include "planner/engine/elastic/job_problem.hpp"

#include <algorithm>

#include "planner/model/pools.hpp"
#include "planner/model/priorities.hpp"
#include "planner/schedulers/frontier.hpp"
#include "planner/schedulers/ranks.hpp"

namespace weft::engine {

JobProblem::JobProblem(const ReplanInput& input)
    : input_(&input),
      costs_(input.costs->workflow(), input.costs->platform(), input.costs->model(), input.corrections),
      order_(in_rank_order(costs_.graph(), upward_ranks(costs_))),
      groups_of_tasks_(costs_.task_count()),
      is_certain_(costs_.graph().vertex_count(), true) {
  std::erase_if(order_, [&](TaskId task) {
    return costs_.graph().is_join(task) || input.tasks[task].phase != ReplanInput::Phase::unstarted;
  });
  sort_by_priority(order_, costs_.workflow());
  choose_examples();
  group_tasks();
  find_certain_tasks();
}

void JobProblem::choose_examples() {
  for (const JobKind& kind : jobs().kinds()) examples_.push_back(kind.first_node);
  // A node that has a job may have turned out to be slow.
  for (const JobTable::Job& job : jobs().jobs()) {
    if (job.state == JobTable::State::none) examples_[job.kind] = job.node;
  }
  for (const NodeId node : IdRange<NodeId>(jobs().own_nodes())) examples_.push_back(node);
}

void JobProblem::group_tasks() {
  std::map<Group, std::uint32_t> numbers;
  const auto number_for = [&](TaskId task) {
    const auto [entry, is_new] = numbers.try_emplace(group_for(task), numbers.size());
    if (is_new) groups_.push_back(entry->first);
    return entry->second;
  };
  IdVector<StepId, std::optional<std::uint32_t>> of_steps(costs_.workflow().steps.size());
  for (const TaskId task : input_->order) {
    std::optional<std::uint32_t>& usual = of_steps[costs_.workflow().tasks[task].step];
    const bool is_usual = !input_->elastic->retries.has_any(task);
    groups_of_tasks_[task] = usual && is_usual ? *usual : number_for(task);
    if (is_usual) usual = groups_of_tasks_[task];
  }
}

JobProblem::Group JobProblem::group_for(TaskId task) {
  Group group{.cores = costs_.needs(task).cores, .gpus = costs_.needs(task).gpus};
  Bytes most_memory;
  const auto memory_at = [&](std::size_t place) {
    return costs_.platform().nodes[examples_[place]].capacity.memory;
  };
  for (std::size_t place = 0; place < examples_.size(); ++place) {
    if (!jobs().suits(*input_->costs, task, examples_[place]) || !costs_.can_run(task, examples_[place]))
      continue;
    group.places.push_back(place);
    most_memory = std::max(most_memory, memory_at(place));
  }
  // A retry may need more than the first attempt did.
  const Bytes needed = std::min(input_->elastic->retries.memory(task), most_memory);
  std::erase_if(group.places, [&](std::size_t place) { return memory_at(place) < needed; });

  const Rules& rules = costs_.workflow().rules_of(task);
  if (rules.most_at_once && costs_.workflow().tasks[task].role == Role::work)
    group.draws.emplace_back(total_named("category " + rules.category, *rules.most_at_once), 1);
  for (const Draw& draw : draws_of(rules, costs_.platform(), {}))
    group.draws.emplace_back(total_named(draw.pool.name, draw.total), draw.count);
  return group;
}

std::size_t JobProblem::total_named(const std::string& name, std::int64_t total) {
  const auto [entry, is_new] = total_names_.try_emplace(name, totals_.size());
  if (is_new) totals_.push_back(total);
  return entry->second;
}

void JobProblem::find_certain_tasks() {
  const Graph& graph = costs_.graph();
  const Workflow& workflow = costs_.workflow();
  const auto has_certain_end = [&](TaskId parent) {
    if (graph.is_join(parent)) return true;
    const Rules& rules = workflow.rules_of(parent);
    return !input_->elastic->is_unknown[parent] && rules.condition.empty() && !rules.loops() &&
           !workflow.expansions.contains(parent);
  };
  for (const TaskId vertex : graph.order()) {
    is_certain_[vertex] = std::ranges::all_of(graph.parents(vertex), [&](const Edge& edge) {
      if (!graph.is_join(edge.parent) && input_->tasks[edge.parent].phase == ReplanInput::Phase::ended)
        return true;
      return is_certain_[edge.parent] && has_certain_end(edge.parent) &&
             !graph.edge_kinds(edge).has_any(EdgeKind::failure);
    });
  }
}

}  // namespace weft::engine
