#include "weft/growth/unfolding.hpp"

#include <algorithm>

#include "weft/resume/remainder.hpp"

namespace weft {

Unfolding::Unfolding(std::shared_ptr<Workflow> whole, PerTask<Verdict> verdicts, Surroundings surroundings)
    : surroundings_(std::move(surroundings)), whole_(std::move(whole)), verdicts_(std::move(verdicts)) {
  const auto count = [&](Verdict::Kind kind) {
    return static_cast<std::size_t>(std::ranges::count(verdicts_, kind, &Verdict::kind));
  };
  if (count(Verdict::Kind::stands) == verdicts_.size()) {
    left_ = std::make_shared<Workflow>(Workflow{.name = whole_->name, .source = whole_->source});
    return;
  }
  surroundings_.estimate(*whole_, FileId{0});
  const bool is_all_left = count(Verdict::Kind::runs) == verdicts_.size() && whole_->openings.empty();
  left_ = is_all_left ? whole_ : std::make_shared<Workflow>(remainder_of(*whole_, verdicts_));
}

Unfolding::Growth Unfolding::grow(std::vector<TaskReading> readings, const Admit& admit_also) {
  Growth growth{.first = static_cast<TaskId>(whole_->tasks.size()), .before = left_};
  const auto first_file = static_cast<FileId>(whole_->files.size());
  growth.splicing = splice(*whole_, std::move(readings), [&](Workflow& piece) {
    surroundings_.admit(piece);
    admit_also(piece);
  });
  surroundings_.estimate(*whole_, first_file);
  verdicts_.resize(whole_->tasks.size());
  left_ = std::make_shared<Workflow>(remainder_of(*whole_, verdicts_));
  return growth;
}

}  // namespace weft
