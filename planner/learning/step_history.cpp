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

  void add(double value, double weight = 1) {
    total += value * weight;
    count += weight;
  }
  double value() const { return count > 0 ? total / count : 0; }
};

/// Finds each sample's kind of node. It also sets the experience's runs, busy share and memory.
std::vector<Observation> gather(const Observations& seen, Experience& experience) {
  std::vector<Observation> observations;
  SplitTime total;
  std::vector<Bytes> peaks;
  std::vector<Experience::OnHardware>& kinds = experience.measured;
  for (const auto& [sample, hardware, run] : seen.all) {
    const auto is_like = [own = hardware](const Experience::OnHardware& kind) {
      return kind.hardware.is_like(*own);
    };
    const std::size_t kind = std::ranges::find_if(kinds, is_like) - kinds.begin();
    if (kind == kinds.size()) kinds.push_back({*hardware});
    observations.push_back({sample, run, kind});
    const SplitTime split =
        SplitTime::of(sample->wall, sample->cpu, hardware->effective_speed(), hardware->cpu_share);
    total = {total.computing + split.computing, total.waiting + split.waiting};
    peaks.push_back(sample->peak_memory);
  }
  experience.runs = seen.runs;
  // Take the 90th percentile, because one outlier would keep all the tasks of its sweep from sharing a node.
  std::ranges::sort(peaks);
  if (!peaks.empty()) experience.peak_memory = peaks[peaks.size() * 9 / 10];
  experience.busy = total.busy();
  for (Experience::OnHardware& kind : experience.measured)
    kind.slowness = slowness_of(experience.busy, kind.hardware.effective_speed());
  return observations;
}

Trend::Point point_of(const Observation& observation, const Experience& experience) {
  // Most of the launch cost is the start of the process, which the sample includes.
  const Seconds own = later(observation.sample->wall - (kLaunchCost * 0.75), Seconds{1e-5});
  return {observation.sample->member, static_cast<double>(observation.sample->input_size.count),
          own.count() / experience.measured[observation.kind].slowness, observation.run};
}

std::vector<Trend::Point> points_of(const std::vector<Observation>& observations,
                                    const Experience& experience) {
  std::vector<Trend::Point> points;
  points.reserve(observations.size());
  for (const Observation& observation : observations) points.push_back(point_of(observation, experience));
  return points;
}

/// Gives the logarithm of the factor by which each kind of node was slower than expected. The evidence is a
/// member that has run several times, or members that the size of their inputs explains. Otherwise one kind
/// may just have had the longer tasks.
std::vector<Mean> errors_of_kinds(const std::vector<Observation>& observations,
                                  const Experience& experience) {
  constexpr double kAlike = 0.25;
  const std::vector<Trend::Point> points = points_of(observations, experience);
  const Trend trend(points);
  std::vector<double> logs;
  std::unordered_map<std::uint64_t, Mean> members;
  std::vector<Mean> kinds(experience.measured.size());
  Mean all;
  Mean weights;
  for (const Trend::Point& point : points) {
    const double expected = trend.curve_at(point.input);
    logs.push_back(std::log(point.value / expected));
    members[point.member].add(logs.back());
    all.add(logs.back(), expected);
    weights.add(expected);
  }
  Mean squares;
  for (std::size_t index = 0; index < points.size(); ++index)
    squares.add(std::pow(logs[index] - all.value(), 2), trend.curve_at(points[index].input));

  // Each mean starts with a prior: one observation of no difference.
  for (Mean& kind : kinds) kind.add(0);
  for (std::size_t index = 0; index < points.size(); ++index) {
    Mean& kind = kinds[observations[index].kind];
    if (const Mean& member = members[points[index].member]; member.count > 1) {
      kind.add(logs[index] - member.value());
    } else if (squares.value() < kAlike * kAlike) {
      kind.add(logs[index] - all.value(), trend.curve_at(points[index].input) / weights.value());
    }
  }
  return kinds;
}

/// A program can suit one kind of node better than the probe's benchmark does.
void correct_kinds(const std::vector<Observation>& observations, Experience& experience) {
  constexpr int kRounds = 6;
  for (int round = 0; round < kRounds && experience.measured.size() > 1; ++round) {
    const std::vector<Mean> errors = errors_of_kinds(observations, experience);
    for (std::size_t kind = 0; kind < errors.size(); ++kind)
      experience.measured[kind].slowness *= std::exp(errors[kind].value());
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

StepHistory StepHistory::of(const Observations& seen) {
  constexpr double kSpreadOfEdit = 0.4;
  Experience experience;
  const std::vector<Observation> observations = gather(seen, experience);
  correct_kinds(observations, experience);

  std::vector<Trend::Point> points = points_of(observations, experience);
  StepHistory history(experience, Trend(points));
  measure_spreads(observations, history.work_, history.experience_);
  if (seen.are_of_earlier_command)
    history.experience_.shared_spread = std::hypot(history.experience_.shared_spread, kSpreadOfEdit);

  // Another tool's record has no outputs.
  const auto newest = std::ranges::find_if(
      observations, [](const Observation& any) { return !any.sample->output_sizes.empty(); });
  const std::size_t output_count = newest == observations.end() ? 0 : newest->sample->output_sizes.size();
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
