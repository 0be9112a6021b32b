#include "formats/expand/facts.hpp"

#include <algorithm>
#include <ranges>

namespace weft::formats {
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
      is_recoverable_(is_watched_.size()),
      to_run_(is_watched_.size()),
      to_pass_(is_watched_.size()) {
  const Graph& graph = workflow.graph;
  for (const TaskId vertex : std::views::reverse(graph.order())) {
    for (const Arc arc : graph.children(vertex)) {
      if (!graph.edge_kinds(graph.edge(arc)).has_any(EdgeKind::failure)) continue;
      is_watched_[vertex] = true;
      if (graph.is_join(arc.child) ? is_recoverable_[arc.child] : workflow.rules_of(arc.child).recovers)
        is_recoverable_[vertex] = true;
    }
  }
  for (const TaskId vertex : graph.order()) derive_facts(vertex);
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
    const EdgeKinds edge_kinds = graph.edge_kinds(edge);
    if (edge_kinds.has_any(EdgeKind::failure)) keep_common_with(of_any_failure, to_fail(edge.parent));
    if (!edge_kinds.has_any(EdgeKind::input) || edge_kinds.has_any(EdgeKind::end)) continue;
    facts.add(is_recoverable_[edge.parent] && !edge_kinds.has_any(EdgeKind::failure)
                  ? to_run_[edge.parent]
                  : to_succeed(edge.parent));
  }
  facts.add(of_any_failure.value_or(Facts()));
  return facts;
}

void Prerequisites::derive_facts(TaskId vertex) {
  const Graph& graph = workflow_->graph;
  const bool may_start_early = !graph.is_join(vertex) && workflow_->rules_of(vertex).may_start_without();
  std::optional<Facts> of_any_success;
  bool has_handler_edge = false;
  for (const Edge& edge : graph.parents(vertex)) {
    const EdgeKinds edge_kinds = graph.edge_kinds(edge);
    const bool is_handled = edge_kinds.has_any(EdgeKind::failure | EdgeKind::end);
    has_handler_edge |= is_handled;
    if (!edge_kinds.has_any(EdgeKind::after) &&
        (is_handled || !edge_kinds.has_any(EdgeKind::input | EdgeKind::some_input)))
      continue;
    const bool is_recovered = is_recoverable_[edge.parent] && !is_handled;
    keep_common_with(of_any_success, is_recovered ? to_run_[edge.parent] : to_succeed(edge.parent));
    if (is_recovered || (may_start_early && edge_kinds.has_any(EdgeKind::after))) continue;
    to_pass_[vertex].add(to_pass_[edge.parent]);
    if (is_watched_[edge.parent] && !graph.is_join(edge.parent))
      to_pass_[vertex].add({edge.parent, Facts::Kind::has_not_failed});
  }
  to_run_[vertex] = besides_after(vertex);
  to_run_[vertex].add(to_pass_[vertex]);
  if (!has_handler_edge) to_run_[vertex].add(of_any_success.value_or(Facts()));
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

}  // namespace weft::formats
