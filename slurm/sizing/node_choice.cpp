#include "slurm/sizing/node_choice.hpp"

#include <fmt/core.h>

#include "slurm/sizing/chooser.hpp"
#include "slurm/sizing/unpinning.hpp"
#include "weft/base/input_error.hpp"

namespace weft::slurm {
namespace {

/// Slurm refuses a job for a rule that weft cannot read, such as a line of the site's Lua policy. This offers
/// it other jobs, beginning with those that give up least.
class Concessions {
 public:
  Concessions(const Workflow& workflow, const Candidates& candidates, Request request,
              const PlanOptions& options, const WillRun& will_run)
      : workflow_(&workflow),
        candidates_(&candidates),
        request_(std::move(request)),
        options_(&options),
        will_run_(&will_run) {}

  std::optional<NodeChoice> instead_of(const NodeChoice& refused) {
    using Hours = std::chrono::hours;
    is_new(refused);
    is_new(Chooser(*workflow_, *candidates_, request_, *options_, *will_run_).first_choice());
    // These cost little, so each stays while the next is tried.
    keep_if_possible([](Leeway& leeway) { leeway.time = Leeway::Time::always; });
    keep_if_possible([](Leeway& leeway) { leeway.whole_nodes = false; });
    keep_if_possible([](Leeway& leeway) { leeway.all_memory = false; });
    keep_if_possible([](Leeway& leeway) { leeway.pins = false; });
    offer([](Leeway& leeway) { leeway.time = Leeway::Time::never; });
    offer([&](Leeway& leeway) { leeway.most_nodes = refused.platform.nodes.size() / 2; });
    for (const Hours most : {Hours(24), Hours(4), Hours(1)})
      offer([&](Leeway& leeway) { leeway.most_time = most; });
    keep_if_possible([](Leeway& leeway) { leeway.most_nodes = 1; });
    keep_if_possible([](Leeway& leeway) { leeway.most_cores = 1; });
    offer([](Leeway& leeway) { leeway.most_time = std::chrono::minutes(10); });
    return std::move(accepted_);
  }

 private:
  using Change = std::function<void(Leeway&)>;

  void keep_if_possible(const Change& change) {
    if (offer(change)) change(request_.leeway);
  }

  /// Returns false if the workflow cannot run with that change.
  bool offer(const Change& change) try {
    if (accepted_) return false;
    Request request = request_;
    change(request.leeway);
    const Chooser chooser(*workflow_, *candidates_, request, *options_, *will_run_);
    const NodeChoice job = chooser.first_choice();
    const std::optional<Seconds> wait = is_new(job) ? (*will_run_)(job) : std::nullopt;
    if (!wait) return true;
    // The first choice pays no heed to a deadline, a budget or a saved plan.
    accepted_ = request.objectives.any() || !request.planned_nodes.empty() ? chooser.choose()
                                                                           : chooser.predicted(job);
    if (!accepted_->wait && !request.has_dependency()) accepted_->wait = wait;
    return true;
  } catch (const InputError&) {
    return false;
  }

  bool is_new(const NodeChoice& job) {
    return offered_.emplace(job.size_flags, job.platform.nodes.size(), job.is_pinned, job.time_limit).second;
  }

  const Workflow* workflow_;
  const Candidates* candidates_;
  Request request_;
  const PlanOptions* options_;
  const WillRun* will_run_;
  std::set<std::tuple<std::vector<std::string>, std::size_t, bool, std::optional<Seconds>>> offered_;
  std::optional<NodeChoice> accepted_;
};

/// If Slurm takes none of the jobs, it gives the first, so that sbatch says why.
NodeChoice accepted_choice(const Workflow& workflow, const Candidates& candidates, const Request& request,
                           const PlanOptions& options, const WillRun& will_run) {
  bool was_asked = false;
  const WillRun noting = [&](const NodeChoice& job) {
    was_asked = true;
    return will_run(job);
  };
  NodeChoice choice = Chooser(workflow, candidates, request, options, noting).choose();
  const std::optional<Seconds> wait = was_asked ? choice.wait : will_run(choice);
  if (!wait)
    return Concessions(workflow, candidates, request, options, will_run).instead_of(choice).value_or(choice);
  if (!request.has_dependency()) choice.wait = wait;
  return choice;
}

/// Gives the candidates that are running already, if the workflow should make do with those.
std::optional<Candidates> enough_without_cloud(const Workflow& workflow, const Candidates& candidates,
                                               const Request& request, const PlanOptions& options) try {
  constexpr Seconds kWorthRentingFor{600};
  if (candidates.in_cloud.empty() || !request.required_nodes.empty() || !request.planned_nodes.empty() ||
      request.objectives.any())
    return std::nullopt;
  Candidates running = candidates.without_cloud();
  const WillRun unasked;
  if (!Chooser(workflow, running, request, options, unasked).needs_no_more(kWorthRentingFor))
    return std::nullopt;
  return running;
} catch (const InputError&) {
  return std::nullopt;
}

}  // namespace

NodeChoice choose_nodes(const Workflow& workflow, const Candidates& candidates, const Request& request,
                        const PlanOptions& options, const WillRun& will_run) {
  SizingProblem(workflow, candidates, request, options.algorithm).require_limits_allow_tasks();
  const std::optional<Candidates> running = enough_without_cloud(workflow, candidates, request, options);
  const Candidates& among = running ? *running : candidates;
  try {
    NodeChoice choice = accepted_choice(workflow, among, request, options, will_run);
    if (choice.is_pinned)
      choice.pin = pin_for({workflow, among, request, options.algorithm}, choice.platform);
    return choice;
  } catch (const FileError& unmet) {
    const std::string advice = request.resources.advice();
    throw FileError(fmt::format(
        "{}\nweft: that counts only the nodes of partition '{}' that are up, and of each only what "
        "the job would get; see its -c, -n, --mem, -C and -x{}{}",
        unmet.what(), candidates.partition.name,
        candidates.allows_all_memory || !request.leaves_memory()
            ? ""
            : ", and the partition's MaxMemPerCPU and MaxMemPerNode",
        advice.empty() ? "" : "\nweft: " + advice));
  }
}

}  // namespace weft::slurm
