#include "runtime/growth/dynamic_workflow.hpp"

#include <algorithm>

#include "planner/model/needs.hpp"
#include "runtime/resume/remainder.hpp"

namespace weft {

DynamicWorkflow::DynamicWorkflow(std::shared_ptr<Workflow> whole, PerTask<RerunDecision> reruns,
                                 Surroundings surroundings)
    : surroundings_(std::move(surroundings)), whole_(std::move(whole)), reruns_(std::move(reruns)) {
  const auto count = [&](RerunDecision::Kind kind) {
    return static_cast<std::size_t>(std::ranges::count(reruns_, kind, &RerunDecision::kind));
  };
  if (count(RerunDecision::Kind::up_to_date) == reruns_.size()) {
    left_ = std::make_shared<Workflow>(Workflow{.name = whole_->name, .source = whole_->source});
    return;
  }
  surroundings_.estimate(*whole_, FileId{0});
  const bool is_all_left = count(RerunDecision::Kind::runs) == reruns_.size() && !whole_->may_grow();
  left_ = is_all_left ? whole_ : std::make_shared<Workflow>(remainder_of(*whole_, reruns_));
}

void DynamicWorkflow::fit_scripts_to(const Platform& platform) {
  fit_scripts(*whole_, platform);
  fit_scripts(*left_, platform);
}

Admit DynamicWorkflow::admitting(Admit admit_also) const {
  return [admit = surroundings_.admit, admit_also = std::move(admit_also)](Workflow& fragment) {
    admit(fragment);
    admit_also(fragment);
  };
}

DynamicWorkflow::Growth DynamicWorkflow::grow(std::vector<ExpansionRequest> requests, const Admit& admit_also,
                                              const std::function<void(Workflow&)>& add_more) {
  Growth growth{.first = static_cast<TaskId>(whole_->tasks.size()), .before = left_};
  const auto first_file = static_cast<FileId>(whole_->files.size());
  growth.splicing = splice(*whole_, std::move(requests), admitting(admit_also));
  add_more(*whole_);
  surroundings_.estimate(*whole_, first_file);
  reruns_.resize(whole_->tasks.size());
  left_ = std::make_shared<Workflow>(remainder_of(*whole_, reruns_));
  return growth;
}

}  // namespace weft
