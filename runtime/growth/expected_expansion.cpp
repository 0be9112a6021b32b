#include "runtime/growth/expected_expansion.hpp"

#include <cmath>
#include <set>

#include <fmt/core.h>

#include "formats/workflow/origin.hpp"
#include "runtime/resume/remainder.hpp"
#include "weft/base/input_error.hpp"

namespace weft {
namespace {

/// A loop with more iterations than this is predicted by making these longer.
constexpr int kMostIterationsAdded = 10;
/// This stops the expansion of a sub-workflow that includes itself.
constexpr int kMostDepth = 4;

int iterations_to_add(const Step& loop) {
  return std::clamp(static_cast<int>(std::lround(loop.estimate.scenario().iterations)), 1,
                    kMostIterationsAdded);
}

bool includes_itself(const DeferredExpansion& expansion) {
  const Source& source = expansion.sources.front();
  return source.kind == Source::Kind::workflow && expansion.origin->depth > 0 &&
         !expansion.origin->read_part && expansion.origin->source == source.path;
}

/// A sub-workflow that includes itself never ends if nothing in it is conditional and no task rewrites its
/// file.
bool is_endless(const Workflow& whole, TaskId task) {
  const DeferredExpansion& expansion = whole.expansions.at(task);
  const auto is_choice = [&](const Edge& edge) {
    return whole.graph.edge_kinds(edge).has_any(EdgeKind::failure);
  };
  return includes_itself(expansion) && std::ranges::none_of(whole.graph.edges(), is_choice) &&
         std::ranges::none_of(
             whole.files,
             [&](const File& file) { return file.writer && file.path == expansion.origin->source; }) &&
         std::ranges::none_of(whole.steps, [&](const Step& step) {
           return step.name.starts_with(expansion.origin->step_prefix) &&
                  (!step.rules().condition.empty() ||
                   whole.tasks[task].variables.size() > expansion.origin->inherited.size());
         });
}

/// Scales the times of a loop's steps to cover the iterations that were not added.
void stretch_iterations(Workflow& whole, const Step& loop) {
  const std::vector<BranchScenario>& of_loop = loop.estimate.scenarios;
  for (Step& step : whole.steps) {
    if (!step.name.starts_with(loop.name + '/')) continue;
    std::vector<BranchScenario> scenarios;
    for (std::size_t index = 0; index < std::max(of_loop.size(), step.estimate.scenarios.size()); ++index)
      scenarios.emplace_back(step.estimate.scenario(index)).stretch *=
          loop.estimate.scenario(index).iterations / static_cast<float>(iterations_to_add(loop));
    step.estimate.scenarios = std::move(scenarios);
  }
}

/// Expands a workflow level by level, with the inputs that its tasks are expected to read.
class ExpansionPredictor {
 public:
  ExpansionPredictor(Workflow& whole, const PerTask<RerunDecision>& reruns,
                     const ExpectedExpansion& expectation)
      : whole_(&whole), reruns_(&reruns), expectation_(&expectation) {}

  /// Expands every task that has not been tried yet. Gives false if there was none.
  bool expand_next_level(ExpectedWorkflow& result) {
    std::vector<ExpansionRequest> requests;
    for (const auto& [task, expansion] : whole_->expansions) {
      if (!tried_.insert(task).second || !is_worth_expanding(task, expansion)) continue;
      if (result.endless.empty() && is_endless(*whole_, task))
        result.endless =
            FileError(expansion.origin->source, whole_->step_of(task).line,
                      "this loop has no bound: the sub-workflow includes itself, and no 'when' ends that")
                .what();
      if (auto expansion_input = expectation_->expansion_input_of(whole_->tasks[task].name, expansion))
        requests.push_back({task, std::move(*expansion_input)});
    }
    if (requests.empty()) return false;
    for (const Splicing::Refusal& refusal :
         splice(*whole_, std::move(requests), expectation_->admit).refused) {
      if (refusal.outcome == Outcome::bad_workflow) result.mistakes.push_back(refusal.cause);
    }
    expectation_->estimate(*whole_);
    return true;
  }

 private:
  bool is_worth_expanding(TaskId task, const DeferredExpansion& expansion) const {
    constexpr std::size_t kMostTasks = 500'000;
    // Files may also include each other in a circle.
    constexpr std::size_t kFewTasks = 10'000;
    if (reruns_->contains(task) && (*reruns_)[task].kind == RerunDecision::Kind::up_to_date) return false;
    return expansion.iteration <= iterations_to_add(whole_->step_of(task)) &&
           (expansion.origin->depth < kMostDepth ||
            (!includes_itself(expansion) && whole_->tasks.size() < kFewTasks)) &&
           whole_->tasks.size() < kMostTasks;
  }

  Workflow* whole_;
  const PerTask<RerunDecision>* reruns_;
  const ExpectedExpansion* expectation_;
  std::set<TaskId> tried_;
};

}  // namespace

ExpectedWorkflow expand_as_expected(Workflow whole, PerTask<RerunDecision> reruns,
                                    const ExpectedExpansion& expectation) {
  ExpectedWorkflow result;
  for (ExpansionPredictor predictor(whole, reruns, expectation); predictor.expand_next_level(result);) {
  }
  std::map<std::string, Step> loops;
  for (const auto& [task, expansion] : whole.expansions) {
    if (whole.tasks[task].role == Role::subworkflow_end)
      loops.emplace(whole.step_of(task).name, whole.step_of(task));
  }
  for (const auto& [name, loop] : loops) stretch_iterations(whole, loop);
  std::erase_if(whole.expansions,
                [&](const auto& entry) { return whole.tasks[entry.first].role == Role::subworkflow_end; });
  reruns.resize(whole.tasks.size());
  result.workflow = remainder_of(whole, reruns);

  return result;
}

}  // namespace weft
