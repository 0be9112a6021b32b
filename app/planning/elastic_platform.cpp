#include "app/planning/elastic_platform.hpp"

#include <algorithm>
#include <chrono>
#include <ranges>

#include <fmt/format.h>

#include "base/hostlist.hpp"
#include "planner/model/needs.hpp"
#include "slurm/commands/site_files.hpp"

namespace weft::app {
namespace {

/// Slurm's scheduler, a prolog and an agent's start take about this long on an idle node.
constexpr Seconds kQuickStart{4};
constexpr int kMostForecasts = 8;

/// It gives nothing for a resource that a JobAmount does not count.
std::optional<JobAmount> most_under(const slurm::Limit& limit) {
  JobAmount most = JobAmount::unlimited();
  if (limit.tres == slurm::Tres::cpu) most.cores = limit.value;
  if (limit.tres == slurm::Tres::memory) most.bytes = Bytes::mebibytes(limit.value).count;
  if (limit.tres == slurm::Tres::node) most.nodes = limit.value;
  if (limit.tres == slurm::Tres::gpu) most.gpus = limit.value;
  return most.covers(JobAmount::unlimited()) ? std::nullopt : std::optional(most);
}

Resources within(const Resources& each, const JobAmount& most, int nodes) {
  const auto part = [&](std::int64_t own, std::int64_t total) { return std::min(own, total / nodes); };
  return {static_cast<int>(part(each.cores, most.cores)),
          {each.memory == kUnlimitedMemory ? each.memory.count
                                           : part(each.memory.count, most.bytes) >> 20U << 20U},
          static_cast<int>(part(each.gpus, most.gpus))};
}

}  // namespace

ElasticPlatform::ElasticPlatform(const Workflow& workflow, const JobsPlatform& found, const OwnJob& own,
                                 const slurm::Request& request, bool asks_slurm)
    : workflow_(&workflow),
      request_(&request),
      own_(&own),
      forecasts_left_(asks_slurm ? kMostForecasts : 0),
      own_limits_(slurm::JobLimits::read(slurm::Partition::read(own.partition), request.charge)),
      platform_{.network = found.platform.network},
      kinds_{.own_nodes = own.nodes.nodes.size()} {
  for (Node node : own.nodes.nodes) {
    own_amount_ = own_amount_ + JobAmount::of(1, node.capacity);
    node.features.push_back(partition_feature(own.partition));
    platform_.nodes.add(std::move(node));
  }
  own_amount_.jobs = 1;
  std::set<int> spans{1};
  for (const Step& step : workflow.steps) spans.insert(step.nodes);

  std::vector<std::pair<Source, std::vector<NodeClass>>> partitions;
  for (const slurm::Candidates& candidates : found.partitions) {
    auto& [source, classes] = partitions.emplace_back(
        Source{&candidates, slurm::JobLimits::read(candidates.partition, request.charge)},
        classes_in(candidates, found.platform, workflow));
    source.is_default = std::ranges::count(found.own_partitions, candidates.partition.name) > 0;
    for (const NodeClass& nodes : classes) {
      source.nodes = nodes;
      for (const int span : spans) add_kinds(source, span);
    }
    for (const Step& step : workflow.steps) {
      if (step.nodes == 1 || kinds_.has_kind_for(step, platform_)) continue;
      source.nodes = joined_for(step, classes);
      add_kinds(source, step.nodes);
    }
  }
  // These come last, as only the first few kinds get a forecast.
  if (may_gain_steps(workflow)) {
    for (const auto& [source, classes] : partitions) add_wide_kinds(source, classes);
  }
  require_node_for_each_task();
}

void ElasticPlatform::add_wide_kinds(Source source, const std::vector<NodeClass>& classes) {
  constexpr int kWidest = 16;
  for (int span = 2; span <= kWidest && !classes.empty(); ++span) {
    const auto is_enough = [&](const NodeClass& nodes) { return std::ssize(nodes.names) >= span; };
    const auto alike = std::ranges::find_if(classes, is_enough);
    source.nodes = alike != classes.end() ? *alike : joined_for({.nodes = span}, classes);
    add_kinds(source, span);
  }
}

void ElasticPlatform::mark_names(int epoch) {
  for (Node& node : platform_.nodes | std::views::drop(kinds_.own_nodes))
    node.name += fmt::format(".{}", epoch);
}

std::optional<NodeId> ElasticPlatform::take_nodes(const std::string& identity,
                                                  const std::vector<std::string>& names) {
  // Of two kinds with one identity, the first has only the nodes that are idle.
  for (std::size_t index = templates_.size(); index-- > 0;) {
    const JobKind& kind = kinds_.kinds[index];
    if (templates_[index].identity != identity || taken_[index] == kind.most_jobs) continue;
    const std::uint32_t first = index_of(kind.first_node) + (taken_[index]++ * kind.nodes);
    for (std::uint32_t node = first; const std::string& name : names)
      platform_.nodes[NodeId{node++}].name = name;
    return NodeId{first};
  }
  return std::nullopt;
}

std::size_t ElasticPlatform::quota_named(const std::string& name, JobAmount most, const JobAmount& own) {
  const auto [entry, is_new] = quota_numbers_.try_emplace(name, kinds_.quotas.size());
  if (is_new) kinds_.quotas.push_back(most - own);
  return entry->second;
}

void ElasticPlatform::add_quotas(const Source& source, JobKind& kind) {
  const auto add = [&](const std::string& name, std::int64_t JobAmount::* what, auto most, bool counts_own) {
    JobAmount amount = JobAmount::unlimited();
    amount.*what = static_cast<std::int64_t>(most);
    kind.quotas.push_back(quota_named(name, amount, counts_own ? own_amount_ : JobAmount{}));
  };
  const sbatch::SitePolicy policy = slurm::site_policy();
  add(fmt::format("--dag-max-nodes={}", request_->unasked_nodes), &JobAmount::nodes, request_->unasked_nodes,
      true);
  if (policy.max_nodes) add("MaxNodes in the site's weft.conf", &JobAmount::nodes, *policy.max_nodes, true);
  if (policy.max_jobs) add("MaxJobs in the site's weft.conf", &JobAmount::jobs, *policy.max_jobs, true);
  if (!source.limits.is_certain) return;
  for (const auto jobs : {&slurm::JobLimits::running_jobs, &slurm::JobLimits::submitted_jobs}) {
    const std::optional<slurm::Limit>& own = own_limits_.*jobs;
    if (const std::optional<slurm::Limit>& limit = source.limits.*jobs)
      add(limit->name, &JobAmount::jobs, limit->value, own && own->name == limit->name);
  }
  for (const slurm::Limit& limit : source.limits.all) {
    const auto most =
        limit.kind == slurm::Limit::Kind::most && limit.is_shared ? most_under(limit) : std::nullopt;
    const bool counts_own = std::ranges::count(own_limits_.all, limit.name, &slurm::Limit::name) > 0;
    if (most) kind.quotas.push_back(quota_named(limit.name, *most, counts_own ? own_amount_ : JobAmount{}));
  }
}

std::string ElasticPlatform::fit_to_limits(const Source& source, JobKind& kind) const {
  const auto is_left = [&] {
    return kind.capacity.cores >= kind.cores_at_once && kind.capacity.memory.count > 0;
  };
  for (const auto& [name, quota] : quota_numbers_) {
    if (std::ranges::count(kind.quotas, quota) == 0) continue;
    const JobAmount& most = kinds_.quotas[quota];
    kind.capacity = within(kind.capacity, most, kind.nodes);
    if (most.jobs < 1 || most.nodes < kind.nodes || !is_left()) return name;
  }
  for (const slurm::Limit& limit : source.limits.all) {
    const bool is_per_node = limit.kind == slurm::Limit::Kind::most_per_node;
    if (const auto most =
            is_per_node || limit.kind == slurm::Limit::Kind::most ? most_under(limit) : std::nullopt)
      kind.capacity = within(kind.capacity, *most, is_per_node ? 1 : kind.nodes);
    if (!is_left()) return limit.name;
  }
  // What is left is a limit on billing or on minutes, or a minimum.
  while (const slurm::Limit* const broken =
             source.limits.broken_by(slurm::JobSize::of(kind.nodes, kind.capacity))) {
    if (broken->kind == slurm::Limit::Kind::least || kind.capacity.cores / 2 < kind.cores_at_once)
      return broken->name;
    kind.capacity.cores /= 2;
    if (kind.capacity.memory != kUnlimitedMemory) kind.capacity.memory.count /= 2;
  }
  return {};
}

Resources ElasticPlatform::left_on(const std::string& node, const Source& source) const {
  Resources left = source.nodes.example.capacity;
  if (const auto own = own_->nodes.find(node)) {
    // It may have more than the smallest of its class.
    const Platform& offered = source.candidates->platform;
    Resources spare = std::ranges::find(offered.nodes, node, &Node::name)->capacity;
    spare -= least_of(spare, own_->nodes.nodes[*own].capacity);
    left = least_of(left, spare);
  }
  if (source.nodes.example.capacity.memory == kUnlimitedMemory) left.memory = kUnlimitedMemory;
  return left;
}

JobAmount ElasticPlatform::supply_of(const Source& source, bool only_idle) const {
  JobAmount supply;
  for (const std::string& name : source.nodes.names) {
    const Resources each = left_on(name, source);
    const bool is_own = own_->nodes.find(name).has_value();
    const auto busy = source.candidates->busy.find(name);
    const bool is_idle =
        (busy == source.candidates->busy.end() || (is_own && busy->second.cores >= each.cores)) &&
        !source.candidates->in_cloud.contains(name);
    if (each.cores > 0 && (is_idle || !only_idle)) supply = supply + JobAmount::of(1, each);
  }
  return supply;
}

slurm::JobTemplate ElasticPlatform::template_for(const Source& source, const JobKind& kind) const {
  const slurm::Candidates& candidates = *source.candidates;
  const bool site_chooses =
      source.is_default && request_->partitions.empty() && slurm::site_policy().partitions.empty() &&
      std::ranges::all_of(workflow_->steps, [](const Step& step) { return step.partitions().empty(); });
  slurm::JobTemplate how{site_chooses ? "" : candidates.partition.name, {}, source.nodes.required};
  if (!candidates.are_stand_ins) {
    std::set<std::string> others(candidates.members.begin(), candidates.members.end());
    others.insert(candidates.in_cloud.begin(), candidates.in_cloud.end());
    others.insert(request_->excluded_nodes.begin(), request_->excluded_nodes.end());
    std::ranges::set_difference(others, source.nodes.names, std::back_inserter(how.excluded));
  }
  how.most_time =
      sooner(candidates.partition.max_time.value_or(kNever),
             source.limits.most_time(slurm::JobSize::of(kind.nodes, kind.capacity)).value_or(kNever));
  how.identity = fmt::format("{} {} {}", candidates.partition.name, kind.nodes, source.nodes.names.front());
  return how;
}

void ElasticPlatform::add_kinds(const Source& source, int nodes) {
  constexpr Seconds kWithNoClue = std::chrono::hours(4);
  const Node& example = source.nodes.example;
  const slurm::Partition& partition = source.candidates->partition;
  const auto is_for = [&](const Step& step) { return step.nodes == nodes && can_hold(example, step); };
  const JobAmount all = supply_of(source, false);
  if (all.nodes < nodes || !(std::ranges::any_of(workflow_->steps, is_for) || may_gain_steps(*workflow_)))
    return;

  JobKind kind{
      .name = partition.name,
      .capacity = example.capacity,
      .nodes = nodes,
      .is_whole = partition.grants_whole_nodes,
      .cores_at_once = std::max(source.candidates->hardware.at(source.nodes.names.front()).cores_at_once,
                                static_cast<int>(source.limits.least(slurm::Tres::cpu) / nodes)),
      .is_default = source.is_default,
      .wait = kQuickStart};
  for (const std::string& name : source.nodes.names) {
    // A job that needs every node of the class has no more than is left on any.
    const Resources left = left_on(name, source);
    if (all.nodes == nodes && left.cores > 0) kind.capacity = least_of(kind.capacity, left);
  }
  add_quotas(source, kind);
  if (const std::string limit = fit_to_limits(source, kind); !limit.empty())
    return void(
        obstacles_.insert(fmt::format("{} leaves no room for a further job in {}", limit, partition.name)));
  kind.memory_per_core = {std::min(example.capacity.memory.count / example.capacity.cores,
                                   kind.capacity.memory.count / kind.capacity.cores) >>
                          20U << 20U};
  const slurm::JobTemplate how = template_for(source, kind);
  kind.longest = slurm::JobTemplate::usable_time(how.most_time);
  kind.usual = slurm::JobTemplate::usable_time(
      partition.default_time.value_or(partition.max_time.value_or(kWithNoClue)));

  // The first jobs get the idle nodes. The others wait as long as a job with one node more would.
  const std::int64_t idle = supply_of(source, true).nodes;
  const bool may_wait =
      idle < std::min<std::int64_t>(all.nodes, static_cast<std::int64_t>(request_->unasked_nodes));
  Seconds wait = std::chrono::hours(1);
  if (forecasts_left_ > 0) {
    --forecasts_left_;
    const auto ask = [&](int count) {
      return how.forecast(count, kind.shape_for({kind.capacity.cores, {}, std::min(kind.capacity.gpus, 1)}),
                          sooner(kind.longest, std::chrono::hours(1)), request_->flags);
    };
    auto answer = ask(may_wait ? std::max(nodes, static_cast<int>(idle) + 1) : nodes);
    if (may_wait && idle >= nodes && std::holds_alternative<std::string>(answer)) answer = ask(nodes);
    if (const std::string* const refusal = std::get_if<std::string>(&answer))
      return void(obstacles_.insert(fmt::format("Slurm refuses a job in {}: {}", partition.name, *refusal)));
    wait = sooner(std::get<Seconds>(answer), kLongestWait);
  }
  const bool is_split = may_wait && idle >= nodes && wait > kQuickStart;
  if (is_split) add_kind(source, kind, how, true);
  if (may_wait) kind.wait += wait;
  add_kind(source, kind, how, false);
}

void ElasticPlatform::add_kind(const Source& source, JobKind kind, const slurm::JobTemplate& how,
                               bool only_idle) {
  // Several jobs may share a node, and partitions may share nodes.
  const auto add_supply = [&](bool is_of_idle) {
    JobAmount supply = supply_of(source, is_of_idle);
    kind.capacity = within(kind.capacity, supply, kind.nodes);
    supply.jobs = supply.nodes = JobAmount::kAny;
    kind.quotas.push_back(
        quota_named((is_of_idle ? "idle " : "all ") + compress_hostlist(source.nodes.names), supply, {}));
  };
  add_supply(false);
  if (only_idle) add_supply(true);
  std::int64_t most = JobAmount::kAny;
  for (const std::size_t quota : kind.quotas) {
    const JobAmount& amount = kinds_.quotas[quota];
    most = std::min({most, amount.jobs, amount.nodes / kind.nodes, amount.cores / kind.nodes});
  }
  kind.most_jobs = static_cast<int>(most);
  kinds_.add(std::move(kind), source.nodes.example, platform_);
  templates_.push_back(how);
}

void ElasticPlatform::require_node_for_each_task() const {
  for (const Step& step : workflow_->steps) {
    if (kinds_.has_place_for(step, platform_)) continue;
    throw FileError(
        workflow_->source, step.line,
        fmt::format("task '{}' needs {}{}, which no further job can have: {}", step.name, to_text(step.needs),
                    step.nodes > 1 ? fmt::format(" on each of {} nodes", step.nodes) : "",
                    obstacles_.empty() ? "your limits and the run's own job leave too little"
                                       : fmt::to_string(fmt::join(obstacles_, "; "))));
  }
}

}  // namespace weft::app
