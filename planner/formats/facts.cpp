#include "weft/formats/facts.hpp"

#include <algorithm>
#include <ranges>

namespace weft {
namespace {

void keep_common_with(std::optional<Facts>& common, const Facts& more) {
  common ? common->keep_common(more) : void(common = more);
}

}  // namespace

void Facts::add(Fact fact) {
  constexpr std::size_t kMost = 32;
  const auto place = std::ranges::lower_bound(facts_, fact);
  if (place != facts_.end() && *place == fact) return;
  is_whole_ &= facts_.size() < kMost;
  if (facts_.size() < kMost) facts_.insert(place, fact);
}

void Facts::add(const Facts& more) {
  is_whole_ &= more.is_whole_;
  for (const Fact& fact : more.facts_) add(fact);
}

void Facts::keep_common(const Facts& other) {
  is_whole_ &= other.is_whole_;
  std::erase_if(facts_, [&](Fact fact) { return !other.holds(fact); });
}

bool Facts::holds(Fact fact) const { return std::ranges::binary_search(facts_, fact); }

std::optional<TaskId> Facts::contradiction() const {
  for (const auto& [task, kind] : facts_) {
    if (kind == Kind::failed && (holds({task, Kind::succeeded}) || holds({task, Kind::has_not_failed})))
      return task;
  }
  return std::nullopt;
}

Prerequisites::Prerequisites(const Workflow& workflow)
    : workflow_(&workflow),
      is_watched_(workflow.graph.vertex_count()),
      is_excusable_(is_watched_.size()),
      to_run_(is_watched_.size()),
      to_pass_(is_watched_.size()) {
  const Graph& graph = workflow.graph;
  for (const TaskId vertex : std::views::reverse(graph.order())) {
    for (const Arc arc : graph.children(vertex)) {
      if (!has(graph.ties(graph.edge(arc)), tie::kFailure)) continue;
      is_watched_[vertex] = true;
      if (graph.is_join(arc.child) ? is_excusable_[arc.child] : workflow.rules_of(arc.child).recovers)
        is_excusable_[vertex] = true;
    }
  }
  for (const TaskId vertex : graph.order()) work_out(vertex);
}

Facts Prerequisites::to_succeed(TaskId vertex) const {
  Facts facts = to_run_[vertex];
  if (workflow_->graph.is_join(vertex)) return facts;
  if (is_watched_[vertex] || !workflow_->rules_of(vertex).condition.empty())
    facts.add({vertex, Facts::Kind::succeeded});
  return facts;
}

Facts Prerequisites::to_fail(TaskId vertex) const {
  Facts facts = to_run_[vertex];
  if (!workflow_->graph.is_join(vertex)) facts.add({vertex, Facts::Kind::failed});
  return facts;
}

Facts Prerequisites::besides_after(TaskId task) const {
  const Graph& graph = workflow_->graph;
  Facts facts;
  std::optional<Facts> of_any_failure;
  for (const Edge& edge : graph.parents(task)) {
    const Ties ties = graph.ties(edge);
    if (has(ties, tie::kFailure)) keep_common_with(of_any_failure, to_fail(edge.parent));
    if (!has(ties, tie::kInput) || has(ties, tie::kEnd)) continue;
    facts.add(is_excusable_[edge.parent] && !has(ties, tie::kFailure) ? to_run_[edge.parent]
                                                                      : to_succeed(edge.parent));
  }
  facts.add(of_any_failure.value_or(Facts()));
  return facts;
}

void Prerequisites::work_out(TaskId vertex) {
  const Graph& graph = workflow_->graph;
  const bool is_loose = !graph.is_join(vertex) && workflow_->rules_of(vertex).may_leave_behind();
  std::optional<Facts> of_any_success;
  bool is_called_for = false;
  for (const Edge& edge : graph.parents(vertex)) {
    const Ties ties = graph.ties(edge);
    const bool is_handled = has(ties, tie::kFailure | tie::kEnd);
    is_called_for |= is_handled;
    if (!has(ties, tie::kAfter) && (is_handled || !has(ties, tie::kInput | tie::kSomeInput))) continue;
    const bool is_excused = is_excusable_[edge.parent] && !is_handled;
    keep_common_with(of_any_success, is_excused ? to_run_[edge.parent] : to_succeed(edge.parent));
    if (is_excused || (is_loose && has(ties, tie::kAfter))) continue;
    to_pass_[vertex].add(to_pass_[edge.parent]);
    if (is_watched_[edge.parent] && !graph.is_join(edge.parent))
      to_pass_[vertex].add({edge.parent, Facts::Kind::has_not_failed});
  }
  to_run_[vertex] = besides_after(vertex);
  to_run_[vertex].add(to_pass_[vertex]);
  if (!is_called_for) to_run_[vertex].add(of_any_success.value_or(Facts()));
}

std::optional<Facts::Fact> Prerequisites::choice_beyond(const Facts& facts, const Facts& other) const {
  for (const Facts::Fact& fact : facts.all()) {
    const bool is_choice =
        fact.second == Facts::Kind::failed ||
        (fact.second == Facts::Kind::succeeded && !workflow_->rules_of(fact.first).condition.empty());
    if (is_choice && !other.holds(fact) && other.is_whole()) return fact;
  }
  return std::nullopt;
}

}  // namespace weft
