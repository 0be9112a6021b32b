#include <algorithm>
#include <array>
#include <set>

#include <fmt/core.h>

#include "bench/planner/backlog_rule.hpp"
#include "bench/planner/benchmarks.hpp"
#include "planner/simulator/job_prediction.hpp"
#include "weft/formats/formats.hpp"
#include "weft/simulator/simulator.hpp"

namespace weft::bench {
namespace {

/// The first is HyperQueue's default. The second shows how much of the gain comes from that alone.
constexpr std::array kIdleTimeouts{Seconds{300}, Seconds{10}};

/// weft's time and node-hours over the rule's, for each idle timeout.
struct Ratios {
  std::array<std::vector<double>, kIdleTimeouts.size()> time;
  std::array<std::vector<double>, kIdleTimeouts.size()> node_time;
};

std::vector<Workflow> public_workflows(const std::filesystem::path& corpus) {
  std::set<std::filesystem::path> paths;
  for (const char* folder : {"dax", "wfformat/v1.5"}) {
    for (const auto& entry : std::filesystem::directory_iterator(corpus / folder)) paths.insert(entry.path());
  }
  std::vector<Workflow> workflows;
  workflows.reserve(paths.size());
  for (const std::filesystem::path& path : paths) workflows.push_back(read_workflow(path));
  return workflows;
}

void compare(const Workflow& workflow, BacklogRule rule, const std::array<Ratios*, 2>& tallies) {
  for (const Step& step : workflow.steps) rule.node.cores = std::max(rule.node.cores, step.needs.cores);
  Platform platform;
  const Node node{.name = "own", .capacity = rule.node};
  platform.nodes.add(node);
  JobKinds kinds{.quotas = {JobAmount::unlimited()}};
  kinds.quotas.front().nodes = rule.most_nodes - 1;
  kinds.add({.name = "main",
             .capacity = rule.node,
             .most_jobs = rule.most_nodes - 1,
             .is_whole = true,
             .wait = rule.wait,
             .quotas = {0}},
            node, platform);
  const Costs costs(workflow, platform);
  const Simulation run =
      simulate(costs, predict_with_jobs(costs, kinds).plan,
               {.conditions = {.noise = 0.2, .seed = rule.seed, .wait_noise = rule.wait_noise},
                .further_jobs = &kinds});
  Seconds held = run.makespan;
  for (const Simulation::Job& job : run.jobs) held += job.end - job.start;
  PerTask<Seconds> times;
  for (const Slot& slot : run.schedule) times.add(slot.end - slot.start);
  for (std::size_t peer = 0; peer < kIdleTimeouts.size(); ++peer) {
    rule.idle_timeout = kIdleTimeouts.at(peer);
    const Usage usage = simulate_backlog_rule(costs, times, rule);
    for (Ratios* const tally : tallies) {
      tally->time.at(peer).push_back(run.makespan / usage.makespan);
      tally->node_time.at(peer).push_back(held / usage.node_time);
    }
  }
}

void print(const std::string& label, const Ratios& ratios) {
  fmt::print("  {:<24}", label);
  for (std::size_t peer = 0; peer < kIdleTimeouts.size(); ++peer) {
    fmt::print("  idle {:>4.0f} s: time {:.3f} (worst {:.2f}), node-hours {:.3f} (worst {:.2f})",
               kIdleTimeouts.at(peer).count(), geometric_mean(ratios.time.at(peer)),
               std::ranges::max(ratios.time.at(peer)), geometric_mean(ratios.node_time.at(peer)),
               std::ranges::max(ratios.node_time.at(peer)));
  }
  fmt::print("\n");
}

}  // namespace

void measure_elastic(const std::filesystem::path& corpus) {
  const std::vector<Workflow> workflows = public_workflows(corpus);
  fmt::print("elastic, {} workflows; weft over a backlog rule\n", workflows.size());
  Ratios all;
  std::uint64_t seed = 0;
  for (const auto& [nodes, cores] : {std::pair(16, 8), {100, 4}, {1000, 1}}) {
    for (const Seconds wait : {Seconds{10}, Seconds{60}, Seconds{600}}) {
      Ratios ratios;
      for (const Workflow& workflow : workflows)
        compare(workflow, {{cores, kUnlimitedMemory}, nodes, {}, wait, 0.5, ++seed}, {&ratios, &all});
      print(fmt::format("{} nodes, wait {:.0f} s", nodes, wait.count()), ratios);
    }
  }
  print("all", all);
}

}  // namespace weft::bench
