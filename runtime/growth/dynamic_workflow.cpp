#include "runtime/growth/dynamic_workflow.hpp"

#include <algorithm>

#include "runtime/resume/remainder.hpp"

namespace weft {

DynamicWorkflow::DynamicWorkflow(std::shared_ptr<Workflow> whole, PerTask<RerunDecision> rerun_decisions,
                                 Surroundings surroundings)
    : surroundings_(std::move(surroundings)),
      whole_(std::move(whole)),
      rerun_decisions_(std::move(rerun_decisions)) {
  const auto count = [&](RerunDecision::Kind kind) {
    return static_cast<std::size_t>(std::ranges::count(rerun_decisions_, kind, &RerunDecision::kind));
  };
  if (count(RerunDecision::Kind::up_to_date) == rerun_decisions_.size()) {
    left_ = std::make_shared<Workflow>(Workflow{.name = whole_->name, .source = whole_->source});
    return;
  }
  surroundings_.estimate(*whole_, FileId{0});
  const bool is_all_left =
      count(RerunDecision::Kind::runs) == rerun_decisions_.size() && whole_->expansions.empty();
  left_ = is_all_left ? whole_ : std::make_shared<Workflow>(remainder_of(*whole_, rerun_decisions_));
}

DynamicWorkflow::Growth DynamicWorkflow::grow(std::vector<ExpansionRequest> expansion_inputs,
                                              const Admit& admit_also) {
  Growth growth{.first = static_cast<TaskId>(whole_->tasks.size()), .before = left_};
  const auto first_file = static_cast<FileId>(whole_->files.size());
  growth.splicing = splice(*whole_, std::move(expansion_inputs), [&](Workflow& fragment) {
    surroundings_.admit(fragment);
    admit_also(fragment);
  });
  surroundings_.estimate(*whole_, first_file);
  rerun_decisions_.resize(whole_->tasks.size());
  left_ = std::make_shared<Workflow>(remainder_of(*whole_, rerun_decisions_));
  return growth;
}

}  // namespace weft
