#include "weft/growth/unfolding.hpp"

#include <unordered_map>

#include "weft/resume/remainder.hpp"

namespace weft {

Unfolding::Unfolding(Workflow workflow, Surroundings surroundings, const RunStatus& past)
    : surroundings_(std::move(surroundings)),
      whole_(std::make_shared<Workflow>(std::move(workflow))),
      fingerprints_(fingerprints_of(*whole_, surroundings_.stamp_of)) {
  // What no longer fits is read again.
  while (!take_in(recorded_readings(past), surroundings_.admit).taken.empty()) {
  }
  surroundings_.estimate(*whole_, FileId{0});
  verdicts_ = judge_tasks(*whole_, fingerprints_, past, surroundings_.survives);
  left_ = past.tasks.empty() && whole_->openings.empty()
              ? whole_
              : std::make_shared<Workflow>(remainder_of(*whole_, verdicts_));
}

std::vector<TaskReading> Unfolding::recorded_readings(const RunStatus& past) {
  const Workflow& whole = *whole_;
  if (whole.openings.empty() || past.tasks.empty()) return {};
  std::unordered_map<std::string_view, const Reading*> recorded;
  for (const TaskStatus& task : past.tasks) {
    if (!task.reading.empty()) recorded.emplace(task.name, &task.reading);
  }
  const PerTask<Verdict> verdicts = judge_readers(whole, fingerprints_, past);
  std::vector<TaskReading> readings;
  PerTask<bool> comes_later(whole.graph.vertex_count());
  for (const TaskId vertex : whole.graph.order()) {
    bool holds_up = comes_later[vertex];
    if (!holds_up && whole.openings.contains(vertex) && verdicts[vertex].kind == Verdict::Kind::stands) {
      const auto reading = recorded.find(whole.name_once_read(vertex));
      holds_up = reading != recorded.end();
      if (holds_up) readings.push_back({vertex, *reading->second});
    }
    for (const Arc arc : holds_up ? whole.graph.children(vertex) : std::span<const Arc>())
      comes_later[arc.child] = true;
  }
  for (const auto& [task, reading] : readings) {
    const std::vector<Source>& sources = whole.openings.at(task).sources;
    for (std::size_t index = 0; index < std::min(sources.size(), reading.size()); ++index)
      reused_[sources[index]] = reading[index];
  }
  return readings;
}

Splicing Unfolding::take_in(std::vector<TaskReading> readings, const Admit& admit) {
  if (readings.empty()) return {};
  Splicing splicing = splice(*whole_, std::move(readings), admit);
  if (splicing.pieces.empty()) return splicing;
  const PerTask<Fingerprint> prints = fingerprints_of(*whole_, surroundings_.stamp_of, splicing.pieces);
  while (fingerprints_.size() < prints.size())
    fingerprints_.add(prints[static_cast<TaskId>(fingerprints_.size())]);
  return splicing;
}

Unfolding::Growth Unfolding::grow(std::vector<TaskReading> readings, const Admit& admit_also) {
  Growth growth{.first = static_cast<TaskId>(whole_->tasks.size()), .before = left_};
  const auto first_file = static_cast<FileId>(whole_->files.size());
  growth.splicing = take_in(std::move(readings), [&](Workflow& piece) {
    surroundings_.admit(piece);
    admit_also(piece);
  });
  surroundings_.estimate(*whole_, first_file);
  while (verdicts_.size() < fingerprints_.size())
    verdicts_.add({.fingerprint = fingerprints_[static_cast<TaskId>(verdicts_.size())]});
  left_ = std::make_shared<Workflow>(remainder_of(*whole_, verdicts_));
  return growth;
}

}  // namespace weft
