#include "planner/learning/step_history.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "weft/model/costs.hpp"

namespace weft {
namespace {

struct Observation {
  const PastRun::Sample* sample;
  /// The index of its run, counted from the newest, and its index in Experience::measured.
  int run;
  std::size_t kind;
};

struct Mean {
  double total = 0;
  double count = 0;

  void add(double value) {
    total += value;
    ++count;
  }
  double value() const { return count > 0 ? total / count : 0; }
};

/// Collects a step's samples. It also sets the experience's runs, busy share, memory and kinds of node.
std::vector<Observation> gather(std::uint64_t key, std::span<const PastRun> runs, Experience& experience) {
  constexpr int kMostRuns = 5;
  std::vector<Observation> observations;
  SplitTime total;
  std::vector<Bytes> peaks;
  for (const PastRun& run : runs) {
    const auto samples = run.samples.find(key);
    if (samples == run.samples.end() || experience.runs == kMostRuns) continue;
    for (const PastRun::Sample& sample : samples->second) {
      const Hardware& hardware = run.nodes[sample.node];
      std::vector<Experience::OnHardware>& kinds = experience.measured;
      const auto is_like = [&](const Experience::OnHardware& kind) {
        return kind.hardware.is_like(hardware);
      };
      const std::size_t kind = std::ranges::find_if(kinds, is_like) - kinds.begin();
      if (kind == kinds.size()) kinds.push_back({hardware});
      observations.push_back({&sample, experience.runs, kind});
      const SplitTime split = SplitTime::of(sample.wall, sample.cpu, hardware.speed, hardware.cpu_share);
      total = {total.computing + split.computing, total.waiting + split.waiting};
      peaks.push_back(sample.peak_memory);
    }
    ++experience.runs;
  }
  // Take the 90th percentile, because one outlier would keep all the tasks of its sweep from sharing a node.
  std::ranges::sort(peaks);
  if (!peaks.empty()) experience.peak_memory = peaks[peaks.size() * 9 / 10];
  experience.busy = total.busy();
  for (Experience::OnHardware& kind : experience.measured)
    kind.slowness = slowness_of(experience.busy, kind.hardware.speed);
  return observations;
}

Trend::Point point_of(const Observation& observation, const Experience& experience) {
  // Most of the launch cost is the start of the process, which the sample includes.
  const Seconds own = later(observation.sample->wall - (kLaunchCost * 0.75), Seconds{1e-5});
  return {observation.sample->member, static_cast<double>(observation.sample->input_size.count),
          own.count() / experience.measured[observation.kind].slowness};
}

/// A program can suit one kind of node better than the probe's benchmark does. The evidence is a member that
/// has run on several kinds, or a single run of similar members. Otherwise one kind may just have had the
/// longer tasks.
void correct_kinds(const std::vector<Observation>& observations, Experience& experience) {
  constexpr double kAlike = 0.25;
  constexpr int kRounds = 6;
  const auto log_of = [&](const Observation& any) { return std::log(point_of(any, experience).value); };
  Mean logs;
  Mean squares;
  for (const Observation& observation : observations) {
    logs.add(log_of(observation));
    squares.add(std::pow(log_of(observation), 2));
  }
  const bool are_alike =
      experience.runs == 1 && squares.value() - std::pow(logs.value(), 2) < kAlike * kAlike;
  const auto group_of = [&](const Observation& any) { return are_alike ? 0 : any.sample->member; };

  for (int round = 0; round < (are_alike ? 1 : kRounds); ++round) {
    std::unordered_map<std::uint64_t, Mean> groups;
    for (const Observation& observation : observations)
      groups[group_of(observation)].add(log_of(observation));
    // Each mean starts with a prior: one observation of no difference.
    std::vector<Mean> kinds(experience.measured.size(), {.count = 1});
    for (const Observation& observation : observations) {
      const Mean& group = groups[group_of(observation)];
      if (group.count > 1) kinds[observation.kind].add(log_of(observation) - group.value());
    }
    for (std::size_t kind = 0; kind < kinds.size(); ++kind)
      experience.measured[kind].slowness *= std::exp(kinds[kind].value());
  }
}

/// Estimates the spreads from how far whole runs, and tasks within them, lie from the trend. A few runs prove
/// little, so each spread starts from a prior.
void measure_spreads(const std::vector<Observation>& observations, const Trend& work,
                     Experience& experience) {
  constexpr double kUsual = 0.06;
  constexpr double kLeast = 0.03;
  const auto residual_of = [&](const Observation& any) {
    const Trend::Point point = point_of(any, experience);
    return std::log(point.value / work.at(point.member, point.input).value);
  };
  std::vector<Mean> runs(experience.runs);
  for (const Observation& observation : observations) runs[observation.run].add(residual_of(observation));
  double between = kUsual * kUsual;
  for (const Mean& run : runs) between += std::pow(run.value(), 2);
  Mean within;
  for (const Observation& observation : observations)
    within.add(std::pow(residual_of(observation) - runs[observation.run].value(), 2));
  experience.shared_spread = std::max(kLeast, std::sqrt(between / experience.runs));
  experience.own_spread = std::max(kLeast, std::sqrt(within.value() + (kUsual * kUsual / experience.runs)));
}

}  // namespace

std::optional<StepHistory> StepHistory::of(const Step& step, std::span<const PastRun> runs) {
  Experience experience;
  const std::vector<Observation> observations = gather(step_key(step), runs, experience);
  if (observations.empty()) return std::nullopt;
  correct_kinds(observations, experience);

  std::vector<Trend::Point> points;
  points.reserve(observations.size());
  for (const Observation& observation : observations) points.push_back(point_of(observation, experience));
  StepHistory history(experience, Trend(points));
  measure_spreads(observations, history.work_, history.experience_);

  const std::size_t output_count = observations.front().sample->output_sizes.size();
  for (std::size_t output = 0; output < output_count; ++output) {
    points.clear();
    for (const Observation& observation : observations) {
      const PastRun::Sample& sample = *observation.sample;
      if (sample.output_sizes.size() != output_count) continue;
      points.push_back({sample.member, static_cast<double>(sample.input_size.count),
                        static_cast<double>(sample.output_sizes[output].count) + 1});
    }
    history.outputs_.emplace_back(points);
  }
  return history;
}

}  // namespace weft
