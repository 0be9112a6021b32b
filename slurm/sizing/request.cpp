#include "slurm/sizing/request.hpp"

#include <algorithm>
#include <array>
#include <csignal>

#include <fmt/core.h>

#include "base/hostlist.hpp"
#include "base/limits.hpp"
#include "base/os/files.hpp"
#include "base/os/host.hpp"
#include "base/text.hpp"
#include "formats/syntax/signal_values.hpp"
#include "formats/syntax/slurm_values.hpp"
#include "slurm/commands/partition.hpp"
#include "weft/base/input_error.hpp"
#include "weft/model/workflow/constraint.hpp"

namespace weft::slurm {
namespace {

/// Looks a flag up on the command line, and then in the variables that sbatch also reads.
class Settings {
 public:
  explicit Settings(const sbatch::CommandLine& line) : line_(&line) {}

  std::optional<std::string> operator[](std::string_view flag) const {
    using Pair = std::pair<std::string_view, const char*>;
    constexpr auto kVariables = std::to_array<Pair>({{"account", "SBATCH_ACCOUNT"},
                                                     {"array", "SBATCH_ARRAY_INX"},
                                                     {"clusters", "SBATCH_CLUSTERS"},
                                                     {"constraint", "SBATCH_CONSTRAINT"},
                                                     {"exclusive", "SBATCH_EXCLUSIVE"},
                                                     {"gpus", "SBATCH_GPUS"},
                                                     {"gpus-per-node", "SBATCH_GPUS_PER_NODE"},
                                                     {"gres", "SBATCH_GRES"},
                                                     {"mem", "SBATCH_MEM_PER_NODE"},
                                                     {"mem-per-cpu", "SBATCH_MEM_PER_CPU"},
                                                     {"partition", "SBATCH_PARTITION"},
                                                     {"qos", "SBATCH_QOS"},
                                                     {"reservation", "SBATCH_RESERVATION"},
                                                     {"signal", "SBATCH_SIGNAL"},
                                                     {"time", "SBATCH_TIMELIMIT"}});
    if (auto typed = line_->find(flag)) return typed;
    const auto* const variable = std::ranges::find(kVariables, flag, &Pair::first);
    return variable == kVariables.end() ? std::nullopt : os::variable(variable->second);
  }

  template <class Parse>
  auto parse(std::string_view flag, Parse parser) const -> std::optional<decltype(parser(std::string()))> {
    const auto text = (*this)[flag];
    try {
      return text ? std::optional(parser(*text)) : std::nullopt;
    } catch (const InputError& mistake) {
      throw InputError(fmt::format("--{}: {}", flag, mistake.what()));
    }
  }

 private:
  const sbatch::CommandLine* line_;
};

std::vector<std::string> parse_node_list(const std::string& text) {
  std::string list = text.find('/') == std::string::npos ? text : os::read_file(text);
  std::ranges::replace(list, '\n', ',');
  return expand_hostlist(list, limits::kNodesOfCluster);
}

/// A simple constraint has the form `a&b` or `a|b`, without Slurm's counts and brackets.
bool is_simple(std::string_view constraint) {
  return constraint.find_first_of("[]()*!") == std::string_view::npos &&
         (constraint.find('|') == std::string_view::npos ||
          constraint.find_first_of("&,") == std::string_view::npos);
}

std::string find_unfollowed_flag(const Settings& settings) {
  for (const char* flag :
       {"reservation", "ntasks", "nodefile", "gpus", "gpus-per-task", "tmp", "contiguous", "switches",
        "extra-node-info", "sockets-per-node", "cores-per-socket", "threads-per-core", "prefer"}) {
    if (settings[flag]) return flag;
  }
  for (const char* flag : {"gres", "gpus-per-node"}) {
    if (settings[flag].value_or("").find_first_not_of("gpu:0123456789") != std::string::npos) return flag;
  }
  return is_simple(settings["constraint"].value_or("")) ? "" : "constraint";
}

void read_size(const Settings& settings, Request& request) {
  if (const auto range = settings.parse("nodes", formats::parse_node_range)) {
    request.min_nodes = range->first;
    request.max_nodes = range->second;
  }
  request.memory_per_node = settings.parse("mem", formats::parse_slurm_memory);
  request.memory_per_core = settings.parse("mem-per-cpu", formats::parse_slurm_memory);
  request.names_memory = request.memory_per_node || request.memory_per_core || settings["mem-per-gpu"];
  // These forms keep other users off a node, and do not give the job all of it.
  const auto exclusive = settings["exclusive"];
  request.is_exclusive = exclusive && exclusive != "user" && exclusive != "mcs" && exclusive != "topo";
  request.names_gpus =
      settings["gres"] || settings["gpus"] || settings["gpus-per-node"] || settings["gpus-per-task"];
  request.gpus_per_node = settings.parse(
      "gpus-per-node", [](const std::string& text) { return formats::count_gpus("gpu:" + text); });
  request.total_gpus =
      settings.parse("gpus", [](const std::string& text) { return formats::count_gpus("gpu:" + text); });
  if (settings["gres"] && !request.gpus_per_node)
    request.gpus_per_node = settings.parse("gres", formats::count_gpus);

  const auto tasks = settings.parse("ntasks", formats::parse_positive);
  const auto tasks_per_node = settings.parse("ntasks-per-node", formats::parse_positive);
  const auto cores_per_task = settings.parse("cpus-per-task", formats::parse_positive);
  const auto times_cores = [&](int count) {
    return std::min(count, limits::kCores / cores_per_task.value_or(1)) * cores_per_task.value_or(1);
  };
  if (tasks) request.total_cores = times_cores(*tasks);
  if (!request.is_exclusive &&
      (tasks || tasks_per_node || cores_per_task || settings["oversubscribe"] || settings["cpus-per-gpu"])) {
    request.cores_per_node = times_cores(tasks_per_node.value_or(1));
  }
  if (const auto least = settings.parse("mincpus", formats::parse_positive); least && !request.is_exclusive)
    request.cores_per_node = std::max(request.cores_per_node.value_or(1), *least);
}

Checkpoint parse_warning_for_tasks(const std::string& text) {
  Checkpoint warning = formats::parse_time_warning(text);
  if (warning.signal != SIGUSR1 && warning.signal != SIGUSR2)
    throw InputError(
        "Slurm would send it to weft too, which goes on only after USR1 or USR2; for another signal, give "
        "the "
        "tasks checkpoint: {signal: ...}");
  warning.receiver = Checkpoint::Receiver::all_processes;
  return warning;
}

}  // namespace

Request::Request(const sbatch::CommandLine& line) : flags(line) {
  const Settings settings(line);
  if (line.script || settings["wrap"])
    throw InputError("a workflow takes the place of a script; give one or the other");
  if (settings["array"])
    throw InputError("--array would run one workflow many times over; sweep with foreach instead");
  if (settings["clusters"]) throw InputError("--clusters is not supported; submit from the cluster itself");

  partitions = split(settings["partition"].value_or(""), ',');
  constraint = settings["constraint"].value_or("");
  if (auto nodes = settings.parse("nodelist", parse_node_list)) required_nodes = std::move(*nodes);
  if (const auto nodes = settings.parse("exclude", parse_node_list))
    excluded_nodes = {nodes->begin(), nodes->end()};
  read_size(settings, *this);
  names_time = settings["time"].has_value();
  time_limit = settings.parse("time", formats::parse_time_limit).value_or(std::nullopt);
  // No limit allows a job that asks for no end.
  if (names_time) required_time = time_limit.value_or(Seconds(limits::kLongestSeconds));
  if (const auto least = settings.parse("time-min", formats::parse_time_limit).value_or(std::nullopt))
    required_time = *least;
  time_warning = settings.parse("signal", parse_warning_for_tasks).value_or(Checkpoint{});
  charge = {settings["account"].value_or(""), settings["qos"].value_or("")};
  unfollowed_flag = find_unfollowed_flag(settings);
  if (!required_nodes.empty() && max_nodes > required_nodes.size()) unfollowed_flag = "nodelist";
  if (unfollowed_flag.empty() && partitions.size() > 1) unfollowed_flag = "partition";
  dependency = settings["dependency"].value_or("");
  starts_later = has_dependency() || settings["begin"];
  reservation = settings["reservation"].value_or("");
  test_only = settings["test-only"].has_value();
  quiet = settings["quiet"].has_value();
}

void Request::let_weft_pick_partition() {
  picks_partition = partitions.size() > 1;
  if (unfollowed_flag == "partition") unfollowed_flag.clear();
}

bool Request::admits(const Node& node) const {
  return !is_simple(constraint) || Constraint::parse(constraint).admits(node.features);
}

}  // namespace weft::slurm
