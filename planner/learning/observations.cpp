#include "planner/learning/observations.hpp"

#include <algorithm>
#include <functional>
#include <utility>

namespace weft {
namespace {

struct SamplesOfRun {
  const PastRun* run;
  const std::vector<PastRun::Sample>* samples;
};

void add_samples(const PastRun& run, std::uint64_t key, std::vector<SamplesOfRun>& found) {
  const auto samples = run.samples.find(key);
  if (samples != run.samples.end() && !samples->second.empty()) found.push_back({&run, &samples->second});
}

std::vector<SamplesOfRun> samples_from_before_edit(const Step& step, std::span<const PastRun> runs) {
  std::vector<SamplesOfRun> found;
  const std::uint64_t key = definition_key(step);
  for (const PastRun& run : runs) {
    const auto earlier = run.definitions.find(key);
    if (earlier != run.definitions.end() && earlier->second.is_close_to(Definition::of(step)))
      add_samples(run, earlier->second.key, found);
  }
  return found;
}

/// Drops the others if there is any such item.
template <class Item, class Predicate>
void prefer(std::vector<Item>& items, Predicate is_better) {
  if (std::ranges::any_of(items, is_better)) std::erase_if(items, std::not_fn(is_better));
}

}  // namespace

Observations Observations::of(const Step& step, std::span<const PastRun> runs, bool has_compressed_inputs) {
  constexpr std::size_t kMostRuns = 5;
  Observations observations;
  std::vector<SamplesOfRun> found;
  const std::uint64_t key = step_key(step);
  for (const PastRun& run : runs) add_samples(run, key, found);
  if (found.empty()) {
    found = samples_from_before_edit(step, runs);
    observations.are_of_earlier_command = true;
  }
  if (found.empty()) return {};
  if (has_compressed_inputs)
    prefer(found, [](const SamplesOfRun& any) { return any.run->counts_uncompressed; });
  observations.count_uncompressed = found.front().run->counts_uncompressed;

  // Each import may hold just one task.
  if (found.size() > kMostRuns && !found.front().run->is_imported) found.resize(kMostRuns);
  for (std::size_t index = 0; index < found.size(); ++index) {
    for (const PastRun::Sample& sample : *found[index].samples)
      observations.all.push_back({&sample, &found[index].run->nodes[sample.node], static_cast<int>(index)});
  }
  prefer(observations.all, [](const One& any) { return any.hardware->is_known(); });
  prefer(observations.all, [](const One& any) { return any.sample->has_input_size; });
  int last = -1;
  for (One& one : observations.all) {
    if (std::exchange(last, one.run) != one.run) ++observations.runs;
    one.run = observations.runs - 1;
  }
  return observations;
}

}  // namespace weft
