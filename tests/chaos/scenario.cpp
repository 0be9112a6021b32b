#include "tests/chaos/scenario.hpp"

#include <array>

#include <fmt/core.h>
#include <spdlog/spdlog.h>

#include "tests/chaos/patterns.hpp"
#include "weft/base/input_error.hpp"
#include "weft/formats/formats.hpp"

namespace weft::test {
namespace {

std::string random_needs(Random& random, bool is_elastic, bool speculates) {
  std::string yaml;
  if (random.below(5) == 0) yaml += "    cores: 2\n";
  if (random.below(8) == 0) yaml += "    constraint: first\n";
  if (!is_elastic) return yaml;
  const std::string_view need = random_further_need(random);
  return speculates && need == "nodes: 2" ? yaml : fmt::format("{}    {}\n", yaml, need);
}

std::string random_workflow(Random& random, bool is_elastic) {
  constexpr std::array kWidths{1, 1, 1, 2, 3, 9};
  constexpr std::array kEstimates{"1ms", "1s", "3s", "8s", "20s"};
  std::vector<int> widths;
  const auto speculates = [&](std::uint32_t step) { return widths[step] > 1 && step % 3 != 0; };
  std::string yaml = "defaults: {run: x}\ntasks:\n";
  for (std::uint32_t step = 0, steps = 2 + random.below(7); step < steps; ++step) {
    std::string inputs = random.below(3) == 0 ? "source, " : "";
    std::string after;
    for (std::uint32_t left = step == 0 ? 0 : random.below(4); left > 0; --left) {
      const std::uint32_t parent = random.below(step);
      const std::string member =
          random.below(2) == 0 ? "*" : std::to_string(1 + random.below(widths[parent]));
      constexpr std::array kFolders{"$WEFT_LOCAL/a", "$WEFT_LOCAL/a", "$WEFT_LOCAL/b", "shared"};
      if (const std::uint32_t kind = random.below(kFolders.size() + 1); kind < kFolders.size()) {
        inputs +=
            fmt::format("'{}{}/{}', ", kFolders.at(speculates(parent) ? kind % 3 : kind), parent, member);
      } else {
        after += fmt::format("t{}, ", parent);
      }
    }
    widths.push_back(kWidths.at(random.below(kWidths.size())));
    yaml += fmt::format("  t{0}:\n    foreach: {{i: 1..{1}}}\n    inputs: [{2}]\n    after: [{3}]\n", step,
                        widths.back(), inputs, after);
    yaml += fmt::format("    outputs: {{$WEFT_LOCAL/a{0}/$i: 100MB, $WEFT_LOCAL/b{0}/$i: 1kB", step);
    yaml += speculates(step) ? "}\n    speculate: true\n" : fmt::format(", shared{}/$i: 1}}\n", step);
    yaml += fmt::format("    estimate: {}\n", kEstimates.at(random.below(kEstimates.size())));
    yaml += fmt::format("    retries: {}\n", random.below(3));
    yaml += random_needs(random, is_elastic, speculates(step));
  }
  return yaml;
}

Workflow parse_and_log(const std::string& yaml) {
  spdlog::info("the workflow:\n{}", yaml);
  return parse_workflow(yaml, "flow.yaml", "/study");
}

Workflow random_valid_workflow(Random& random, bool is_elastic) {
  if (random.below(2) == 0) return parse_and_log(random_workflow(random, is_elastic));
  while (true) try {
      return parse_and_log(random_workflow_with_patterns(random, is_elastic));
    } catch (const FileError&) {
      continue;
    }
}

std::string random_platform(Random& random) {
  std::string yaml = "nodes:\n  n0: {cores: 2, features: first}\n";
  for (std::uint32_t node = random.below(5); node > 0; --node) {
    yaml += fmt::format("  n{}: {{cores: {}, ", node, 1 + random.below(3));
    yaml += fmt::format("speed: {}}}\n", 0.5 * (1 + random.below(4)));
  }
  return yaml;
}

Policy random_policy(Random& random) {
  constexpr std::array kPolicies{Policy::adaptive, Policy::adaptive, Policy::fixed, Policy::fifo};
  return kPolicies.at(random.below(kPolicies.size()));
}

/// Every task fits some kind of job, within all the quotas.
void add_further_jobs(Random& random, Scenario& scenario) {
  JobKinds& kinds = scenario.further_jobs;
  const int most_nodes = 2 + static_cast<int>(random.below(2));
  kinds.quotas.assign(2, JobAmount::unlimited());
  kinds.quotas[0].nodes = most_nodes;
  if (random.below(2) == 0) kinds.quotas[1].cores = 6 + random.below(3);
  if (random.below(4) == 0) kinds.quotas[1].jobs = 1;
  const auto add = [&](const char* name, int nodes, int gpus) {
    constexpr std::array kWaits{1, 2, 4, 15};
    JobKind kind{.name = name,
                 .capacity = {2 + static_cast<int>(random.below(2)), kUnlimitedMemory, gpus},
                 .nodes = nodes,
                 .most_jobs = most_nodes / nodes,
                 .is_whole = random.below(4) == 0,
                 .is_default = gpus == 0,
                 .wait = Seconds(kWaits.at(random.below(kWaits.size()))),
                 .quotas = {0, 1}};
    if (random.below(2) == 0) kind.longest = Seconds(scenario.stretch * (40 + random.below(60)));
    kind.usual = Seconds{600};
    kinds.add(kind, {.speed = 0.5 * (2 + random.below(3)), .features = {"first"}}, scenario.platform);
  };
  add("cpu", 1, 0);
  add("gpu", 1, 1 + static_cast<int>(random.below(2)));
  add("pair", 2, 0);
}

}  // namespace

Scenario::Scenario(Random& random, bool elastic)
    : is_elastic(elastic),
      workflow(random_valid_workflow(random, elastic)),
      platform(parse_platform(elastic ? "nodes: {n0: {cores: 1}}" : random_platform(random), "nodes.yaml")),
      policy(elastic ? Policy::adaptive : random_policy(random)),
      stretch(random.below(8) == 0 ? 20 : 1) {
  if (elastic) add_further_jobs(random, *this);
}

}  // namespace weft::test
