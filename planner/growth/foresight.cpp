#include "weft/growth/foresight.hpp"

#include <cmath>
#include <set>

#include <fmt/core.h>

#include "weft/formats/origin.hpp"
#include "weft/model/input_error.hpp"
#include "weft/resume/remainder.hpp"

namespace weft {
namespace {

/// Further turns count as these made longer.
constexpr int kMostTurnsLaidOut = 10;
/// A sub-workflow that includes itself would have no end.
constexpr int kMostDepth = 4;

int turns_laid_out(const Step& loop) {
  return std::clamp(static_cast<int>(std::lround(loop.estimate.course().turns)), 1, kMostTurnsLaidOut);
}

bool includes_itself(const Opening& opening) {
  const Source& source = opening.sources.front();
  return source.kind == Source::Kind::workflow && opening.origin->depth > 0 &&
         opening.origin->source == source.path;
}

/// Nothing in its file is conditional, and no task rewrites that.
bool is_endless(const Workflow& whole, TaskId task) {
  const Opening& opening = whole.openings.at(task);
  const auto is_choice = [&](const Edge& edge) { return has(whole.graph.ties(edge), tie::kFailure); };
  return includes_itself(opening) && std::ranges::none_of(whole.graph.edges(), is_choice) &&
         std::ranges::none_of(
             whole.files,
             [&](const File& file) { return file.writer && file.path == opening.origin->source; }) &&
         std::ranges::none_of(whole.steps, [&](const Step& step) {
           return step.name.starts_with(opening.origin->step_prefix) &&
                  (!step.rules().condition.empty() ||
                   whole.tasks[task].variables.size() > opening.origin->inherited.size());
         });
}

void stretch_turns(Workflow& whole, const Step& loop) {
  const std::vector<Course>& of_loop = loop.estimate.courses;
  for (Step& step : whole.steps) {
    if (!step.name.starts_with(loop.name + '/')) continue;
    std::vector<Course> courses;
    for (std::size_t index = 0; index < std::max(of_loop.size(), step.estimate.courses.size()); ++index)
      courses.emplace_back(step.estimate.course(index)).stretch *=
          loop.estimate.course(index).turns / static_cast<float>(turns_laid_out(loop));
    step.estimate.courses = std::move(courses);
  }
}

class Seer {
 public:
  Seer(Workflow& whole, const PerTask<Verdict>& verdicts, const Foresight& foresight)
      : whole_(&whole), verdicts_(&verdicts), foresight_(&foresight) {}

  /// False once there is no more to take in.
  bool take_wave(Foreseen& result) {
    std::vector<TaskReading> readings;
    for (const auto& [task, opening] : whole_->openings) {
      if (!tried_.insert(task).second || !is_worth_reading(task, opening)) continue;
      if (result.endless.empty() && is_endless(*whole_, task))
        result.endless =
            FileError(opening.origin->source, whole_->step_of(task).line,
                      "this loop has no bound: the sub-workflow includes itself, and no 'when' ends that")
                .what();
      if (auto reading = foresight_->reading_of(whole_->tasks[task].name, opening))
        readings.push_back({task, std::move(*reading)});
    }
    if (readings.empty()) return false;
    for (const Splicing::Refusal& refusal : splice(*whole_, std::move(readings), foresight_->admit).refused) {
      if (refusal.outcome == Outcome::bad_workflow) result.mistakes.push_back(refusal.cause);
    }
    foresight_->estimate(*whole_);
    return true;
  }

 private:
  bool is_worth_reading(TaskId task, const Opening& opening) const {
    constexpr std::size_t kMostTasks = 500'000;
    if (verdicts_->contains(task) && (*verdicts_)[task].kind == Verdict::Kind::stands) return false;
    return opening.turn <= turns_laid_out(whole_->step_of(task)) && opening.origin->depth < kMostDepth &&
           whole_->tasks.size() < kMostTasks;
  }

  Workflow* whole_;
  const PerTask<Verdict>* verdicts_;
  const Foresight* foresight_;
  std::set<TaskId> tried_;
};

}  // namespace

Foreseen foresee(Workflow whole, PerTask<Verdict> verdicts, const Foresight& foresight) {
  Foreseen result;
  for (Seer seer(whole, verdicts, foresight); seer.take_wave(result);) {
  }
  std::map<std::string, Step> loops;
  for (const auto& [task, opening] : whole.openings) {
    if (whole.tasks[task].role == Role::closer) loops.emplace(whole.step_of(task).name, whole.step_of(task));
  }
  for (const auto& [name, loop] : loops) stretch_turns(whole, loop);
  std::erase_if(whole.openings,
                [&](const auto& entry) { return whole.tasks[entry.first].role == Role::closer; });
  verdicts.resize(whole.tasks.size());
  result.workflow = remainder_of(whole, verdicts);

  return result;
}

}  // namespace weft
