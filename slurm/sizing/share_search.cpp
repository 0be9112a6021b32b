#include "slurm/sizing/share_search.hpp"

#include <algorithm>
#include <bit>
#include <ranges>

#include <fmt/core.h>

#include "slurm/sizing/job_size.hpp"
#include "slurm/sizing/node_lists.hpp"
#include "weft/base/input_error.hpp"

namespace weft::slurm {
namespace {

constexpr std::int64_t kMebibyte = Bytes::mebibytes(1).count;

/// A task that states no memory counts as needing this, so that a job does not buy cores with all its memory.
constexpr Bytes kUnstatedMemory = Bytes::mebibytes(100);

std::string size_in_words(const JobSize& size) {
  return fmt::format("{} on {}",
                     to_text(Resources{static_cast<int>(size.cpus), Bytes::mebibytes(size.mebibytes),
                                       static_cast<int>(size.gpus)}),
                     counted(size.nodes, "node"));
}

/// Tries each number of nodes, cores and GPUs, with the most memory that is useful and allowed.
class ShareSearch {
 public:
  ShareSearch(const Candidates& candidates, const Request& request, const Platform& nodes,
              const ShareGoal& goal)
      : candidates_(&candidates), request_(&request), nodes_(&nodes), goal_(&goal) {}

  std::optional<EqualShare> best_for(const std::vector<NodeId>& ranked, Seconds time) {
    time_ = time;
    for (const Resources& kind : kinds_among(ranked)) {
      std::vector<NodeId> able = ranked;
      std::erase_if(able, [&](NodeId node) { return !nodes_->nodes[node].capacity.covers(kind); });
      try_nodes(able);
    }
    // The same share counts for more on a node that is handed out whole, or in cores of several threads.
    std::map<std::tuple<int, int, int>, std::vector<NodeId>> alike;
    for (const NodeId node : ranked) {
      const Hardware& has = candidates_->hardware.at(nodes_->nodes[node].name);
      if (nodes_->nodes[node].capacity.covers(goal_->need))
        alike[{has.whole.cores, has.whole.gpus, has.cores_at_once}].push_back(node);
    }
    if (alike.size() > 1) {
      for (const std::vector<NodeId>& able : std::views::values(alike)) try_nodes(able);
    }
    if (best_nodes_.empty()) return std::nullopt;
    return EqualShare{nodes_->subset(best_nodes_), best_share_};
  }

  /// Says what was wrong with the share that came nearest.
  const std::string& obstacle() const { return obstacle_; }

 private:
  /// The nodes that a share is being tried on.
  struct Group {
    std::vector<NodeId> ids;
    std::vector<const Hardware*> hardware;
    Resources least;
    Bytes memory_per_core;
    double mean_speed = 0;
  };

  /// The smallest node bounds a share, so it may pay to leave out all nodes below some size.
  std::set<Resources> kinds_among(const std::vector<NodeId>& ranked) const {
    std::set<Resources> kinds;
    for (const NodeId node : ranked) {
      Resources kind = nodes_->nodes[node].capacity;
      if (!kind.covers(goal_->need)) continue;
      // Equal nodes often report slightly different memory.
      kind.memory.count = static_cast<std::int64_t>(std::bit_floor<std::uint64_t>(kind.memory.count));
      kinds.insert(most_of(kind, goal_->need));
      kind.gpus = 0;
      kinds.insert(most_of(kind, goal_->need));
    }
    return kinds;
  }

  void try_nodes(const std::vector<NodeId>& able) {
    std::optional<std::vector<NodeId>> chosen = goal_->indispensable(able);
    if (!chosen ||
        !std::ranges::all_of(*chosen, [&](NodeId node) { return std::ranges::count(able, node) > 0; }))
      return;
    const std::size_t most = request_->max_nodes.value_or(
        request_->required_nodes.empty() ? able.size() : request_->required_nodes.size());
    bool is_found = false;
    for (auto next = able.begin(); chosen->size() <= most; chosen->push_back(*next)) {
      if (chosen->size() >= goal_->fewest_nodes) {
        const Group group = group_of(*chosen);
        const Outcome outcome = try_group(group);
        // No further node would bring a GPU into an equal share.
        if (group.least.gpus == 0 && candidates_->limits.least(Tres::gpu) > 0) return;
        is_found |= outcome == Outcome::allowed;
        if (outcome == Outcome::too_large || (is_found && chosen->size() >= goal_->most_nodes)) return;
      }
      next =
          std::find_if(next, able.end(), [&](NodeId node) { return std::ranges::count(*chosen, node) == 0; });
      if (next == able.end()) return;
    }
  }

  Group group_of(const std::vector<NodeId>& ids) const {
    const Platform part = nodes_->subset(ids);
    Group group{
        .ids = ids, .least = least_capacity_in(part), .memory_per_core = candidates_->memory_per_core(part)};
    for (const Node& node : part.nodes) {
      group.hardware.push_back(&candidates_->hardware.at(node.name));
      group.mean_speed += node.speed / static_cast<double>(ids.size());
    }
    return group;
  }

  enum class Outcome : std::uint8_t { too_large, too_small, allowed };

  Outcome try_group(const Group& group) {
    const int most_gpus = request_->names_gpus ? goal_->need.gpus : group.least.gpus;
    Outcome best = Outcome::too_large;
    for (int gpus = goal_->need.gpus; gpus <= most_gpus; ++gpus) {
      best = std::max(best, try_cores(group, gpus));
      if (best == Outcome::allowed && goal_->need.gpus == 0) break;
    }
    return best;
  }

  Outcome try_cores(const Group& group, int gpus) {
    Outcome best = Outcome::too_large;
    for (int cores = request_->leaves_cores() ? fewest_cores(group) : group.least.cores;
         cores <= group.least.cores; ++cores) {
      const Outcome outcome = try_share(group, {cores, least_memory(), gpus});
      best = std::max(best, outcome);
      if (outcome == Outcome::too_large || (best == Outcome::allowed && cores >= goal_->most_cores)) break;
    }
    return best;
  }

  Bytes least_memory() const {
    return Bytes::mebibytes(
        std::max<std::int64_t>((goal_->need.memory.count + kMebibyte - 1) / kMebibyte, 1));
  }

  int fewest_cores(const Group& group) const {
    const auto most = candidates_->partition.max_memory_per_core;
    if (!most || request_->memory_per_core) return std::max(goal_->need.cores, 1);
    const Bytes memory = request_->leaves_memory() ? least_memory() : group.least.memory;
    return std::max(goal_->need.cores, static_cast<int>(((memory.count - 1) / most->count) + 1));
  }

  Outcome try_share(const Group& group, Resources share) {
    const JobLimits& limits = candidates_->limits;
    if (const Limit* const limit = limits.exceeded_by(size_of(group, share), time_)) {
      if (obstacle_.empty())
        obstacle_ = fmt::format("it needs {} at least, which is over {}",
                                size_in_words(size_of(group, share)), limit->name);
      return Outcome::too_large;
    }
    if (request_->memory_per_core &&
        request_->memory_per_core->count * share.cores < goal_->need.memory.count)
      return Outcome::too_small;
    if (request_->leaves_memory()) share.memory = memory_for(group, share);
    if (const Limit* const limit = limits.broken_by(size_of(group, share), time_)) {
      obstacle_ =
          fmt::format("it can have {}, which is under {}", size_in_words(size_of(group, share)), limit->name);
      return Outcome::too_small;
    }
    const JobSize size = size_of(group, share);
    const bool is_lavish = group.ids.size() > goal_->most_nodes || share.cores > goal_->most_cores;
    const Merit merit{!is_lavish, is_lavish ? 0 : work_rate(group, share), -size.gpus, -size.cpus,
                      -size.nodes};
    if (best_nodes_.empty() || merit > best_merit_)
      std::tie(best_merit_, best_nodes_, best_share_) = std::tie(merit, group.ids, share);
    return Outcome::allowed;
  }

  /// Gives its cores' share of the memory, or what their tasks state, or the nearest that the limits allow.
  Bytes memory_for(const Group& group, Resources share) const {
    Bytes most = group.least.memory;
    if (const auto per_core = candidates_->partition.max_memory_per_core)
      most = std::min(most, Bytes{per_core->count * share.cores});
    if (most == kUnlimitedMemory) return most;
    std::int64_t wanted = goal_->need.memory.count + goal_->own_memory.count;
    wanted =
        std::max(wanted, std::min(group.memory_per_core, goal_->most_memory_per_core).count * share.cores);
    for (const ShareGoal::Load& load : goal_->loads) {
      const int at_once = count_fitting(load.need, {share.cores, most, share.gpus});
      wanted = std::max(wanted, (load.need.memory.count * at_once) + goal_->own_memory.count);
    }
    const auto first = [&](std::int64_t from, std::int64_t to, const auto& holds_before) {
      const auto range = std::views::iota(from, std::max(from, to));
      const auto end = std::ranges::partition_point(range, [&](std::int64_t mebibytes) {
        return holds_before(size_of(group, {share.cores, Bytes::mebibytes(mebibytes), share.gpus}));
      });
      return end == range.end() ? std::max(from, to) : *end;
    };
    const JobLimits& limits = candidates_->limits;
    const std::int64_t least = share.memory.count / kMebibyte;
    const std::int64_t allowed =
        first(least + 1, (most.count / kMebibyte) + 1,
              [&](const JobSize& size) { return limits.exceeded_by(size, time_) == nullptr; }) -
        1;
    return Bytes::mebibytes(
        first(std::clamp(wanted / kMebibyte, least, allowed), allowed,
              [&](const JobSize& size) { return limits.broken_by(size, time_) != nullptr; }));
  }

  JobSize size_of(const Group& group, const Resources& share) const {
    JobSize size;
    for (std::size_t index = 0; index < group.ids.size(); ++index)
      size.add_node(candidates_->counted_part(*group.hardware[index],
                                              part_of(nodes_->nodes[group.ids[index]], share, *request_)));
    size.gpus = std::max<std::int64_t>(size.gpus, candidates_->total_gpus.value_or(0));
    return size;
  }

  /// Counts the cores that the tasks could keep busy, at the nodes' speed.
  std::int64_t work_rate(const Group& group, const Resources& share) const {
    Resources room = part_of(nodes_->nodes[group.ids.front()], share, *request_);
    room.memory.count = std::max<std::int64_t>(room.memory.count - goal_->own_memory.count, 0);
    double time = 0;
    for (ShareGoal::Load load : goal_->loads) {
      if (load.need.memory.count == 0) load.need.memory = kUnstatedMemory;
      time += load.weight / (std::max(count_fitting(load.need, room), 1) * load.need.cores);
    }
    const double busy_cores = time > 0 ? static_cast<double>(group.ids.size()) / time : 0;
    // Rounding keeps the last digit from deciding between equals.
    return std::llround(1000 * std::min(busy_cores, goal_->useful_cores) * group.mean_speed);
  }

  using Merit = std::tuple<bool, std::int64_t, std::int64_t, std::int64_t, std::int64_t>;

  const Candidates* candidates_;
  const Request* request_;
  const Platform* nodes_;
  const ShareGoal* goal_;
  Seconds time_{0};
  Merit best_merit_;
  std::vector<NodeId> best_nodes_;
  Resources best_share_;
  std::string obstacle_;
};

}  // namespace

EqualShare find_equal_share(const Candidates& candidates, const Request& request, const Platform& nodes,
                            const std::vector<NodeId>& ranked, const ShareGoal& goal) {
  const Seconds shortest = request.required_time.value_or(std::chrono::minutes(1));
  for (Seconds time = later(goal.time, shortest);; time = later(time / 2, shortest)) {
    ShareSearch search(candidates, request, nodes, goal);
    if (std::optional<EqualShare> share = search.best_for(ranked, time)) return std::move(*share);
    if (search.obstacle().empty()) {
      throw InputError(
          "Slurm gives a job the same on each node, and too few nodes have the most cores, memory and GPUs "
          "that "
          "its tasks need; use --dag-mode=jobs");
    }
    if (time == shortest) throw InputError("the job could never start: " + search.obstacle());
  }
}

}  // namespace weft::slurm
