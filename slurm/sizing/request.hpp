#pragma once

#include <optional>
#include <set>
#include <string>

#include "slurm/commands/accounting.hpp"
#include "slurm/sizing/wanted_resources.hpp"
#include "slurm/syntax/command_line.hpp"
#include "slurm/syntax/protocol.hpp"
#include "weft/model/objectives.hpp"
#include "weft/model/platform.hpp"
#include "weft/model/workflow/checkpoint.hpp"

namespace weft::slurm {

/// What weft may ask for by its own choice. The site's file and Slurm's refusals narrow it.
struct Leeway {
  enum class Time : std::uint8_t { if_predicted, always, never };

  bool pins = true;
  bool whole_nodes = true;
  /// This stands for --mem=0.
  bool all_memory = true;
  /// Says when the job names a time limit.
  Time time = Time::if_predicted;
  std::optional<Seconds> most_time;
  std::optional<std::size_t> most_nodes;
  std::optional<int> most_cores;
};

/// What the user's own sbatch flags and SBATCH_* variables ask for. They always win over weft's choices.
struct Request {
  Request() = default;
  /// Throws an InputError for a flag that cannot go with a workflow.
  explicit Request(const sbatch::CommandLine& line);

  /// Says whether a node has the features that --constraint asks for.
  bool admits(const Node& node) const;
  /// Says whether the user has left the memory to weft. With -c, the site's default applies.
  bool leaves_memory() const { return !names_memory && !cores_per_node; }
  bool leaves_cores() const { return !cores_per_node && !is_exclusive; }
  /// Says whether the user has fixed the job's nodes, cores or GPUs.
  bool names_size() const {
    return min_nodes || !required_nodes.empty() || cores_per_node || is_exclusive || names_gpus;
  }
  /// Of several partitions, Slurm would take the one that can start first, whatever it costs.
  void let_weft_pick_partition();

  sbatch::CommandLine flags{std::vector<std::string>()};
  /// The list is empty if the site is to choose.
  std::vector<std::string> partitions;
  bool picks_partition = false;
  std::string constraint;
  std::vector<std::string> required_nodes;
  std::set<std::string> excluded_nodes;
  std::optional<std::size_t> min_nodes;
  std::optional<std::size_t> max_nodes;
  std::optional<int> total_cores;
  /// This is empty unless the user sized the job's cores.
  std::optional<int> cores_per_node;
  std::optional<Bytes> memory_per_node;
  std::optional<Bytes> memory_per_core;
  bool names_memory = false;
  bool names_gpus = false;
  std::optional<int> gpus_per_node;
  std::optional<int> total_gpus;
  bool is_exclusive = false;
  Charge charge;
  std::string reservation;
  bool names_time = false;
  std::optional<Seconds> time_limit;
  /// This is the user's --time-min, or else --time. The job cannot start unless the limits allow it.
  std::optional<Seconds> required_time;
  /// This is what the user's --signal asks for. It goes to every task that has no checkpoint of its own.
  Checkpoint time_warning;
  /// This names a flag that limits the choice of nodes in a way that weft does not follow. Then Slurm must
  /// choose them.
  std::string unfollowed_flag;
  /// The job may wait for nodes that are down or drained.
  bool waits_for_nodes = false;
  std::string dependency;
  bool has_dependency() const { return !dependency.empty(); }
  /// The job may not start yet, so what is free now does not matter.
  bool starts_later = false;
  /// The job gets at least this time, as an earlier job of the run had too little.
  Seconds least_time{0};
  /// These come from weft's own flags. The objectives are what is left of the user's.
  Objectives objectives;
  /// Without --nodes, the run takes no more than this.
  std::size_t unasked_nodes = sbatch::kDefaultMaxNodes;
  BillingMode billing_mode = BillingMode::until_spare;
  /// These are the nodes of a saved plan, if there is one.
  std::set<std::string> planned_nodes;
  WantedResources resources;
  Leeway leeway;
  bool test_only = false;
  bool quiet = false;
};

}  // namespace weft::slurm
