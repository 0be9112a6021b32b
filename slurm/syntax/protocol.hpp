#pragma once

#include <string_view>

// What the weft program and its two plugins agree on.
//
// Before sbatch reads its script, spank_weft.so runs `weft sbatch-prepare -- ARGUMENTS`. That prints fields
// that each end in a NUL: the run folder, the batch script, and any number of NAME=value for
// job_submit_weft.so. When sbatch exits, the plugin runs `weft sbatch-settle -- RUN_FOLDER`, and after
// --wait adds the word `wait`.
namespace weft::sbatch {

inline constexpr std::string_view kPrepareCommand = "sbatch-prepare";
inline constexpr std::string_view kConfirmCommand = "sbatch-settle";
/// kConfirmCommand exits with this if it waited, and the run did not succeed.
inline constexpr int kRunDidNotSucceed = 3;

/// kPrepareCommand exits with this if all is up to date. sbatch then submits nothing, and succeeds.
inline constexpr int kNothingToSubmit = 4;

inline constexpr std::size_t kDefaultMaxNodes = 16;

struct DagOption {
  std::string_view name;
  /// This is empty if the option takes no value.
  std::string_view value_name;
  std::string_view help;
};

/// After the first, each is `dag-` and then an option of `weft run`.
inline constexpr DagOption kDagOptions[] = {
    {"dag", "FILE", "Check, plan and run this weft workflow; give no script"},
    {"dag-target", "TASK|PATH", "Run only what this task or output needs; may be repeated"},
    {"dag-force", "TASK", "Run this task and all that depends on it, even if up to date; may be repeated"},
    {"dag-only", "TASK", "Run just this task, even if it is up to date; may be repeated"},
    {"dag-dry-run", "", "List what would run, why, and for how long; write nothing"},
    {"dag-set", "NAME=VALUE", "Set one of the workflow's params; may be repeated"},
    {"dag-params", "FILE", "Set params from this YAML or JSON file; --set overrides it"},
    {"dag-algorithm", "NAME", "The scheduler, auto by default; weft plan --help lists them"},
    {"dag-search-time", "TIME", "How long auto may take; if left out, a second at most"},
    {"dag-evaluations", "N", "Stop auto after N evaluations instead, for the same plan every time"},
    {"dag-seed", "N", "For auto's search; 1 if left out"},
    {"dag-platform", "FILE", "Take the nodes' speeds and links from this file instead of measuring them"},
    {"dag-deadline", "TIME",
     "Take the cheapest plan that ends within this time, such as 2h, the queue included"},
    {"dag-max-cost", "COST", "Take the fastest plan that costs no more; with a deadline, the cheapest"},
    {"dag-min-reliability", "CHANCE",
     "Take a plan on which no node fails with at least this chance, such as 0.99"},
    {"dag-plan", "FILE", "Start from this plan, saved by weft pareto or weft plan --json"},
    {"dag-replan", "on|off", "With off, every task runs on its planned node and in its planned order"},
    {"dag-history", "on|off", "With off, earlier runs' times are not used, and this run's are not kept"},
    {"dag-replay", "", "Run stand-ins for another tool's workflow, at a hundredth of its times and sizes"},
    {"dag-replay-scale", "FACTOR",
     "Run stand-ins for another tool's workflow, with its times and sizes times this"},
    {"dag-mode", "MODE",
     "allocation: one job; elastic: jobs that come and go; jobs: one for each task; auto"},
    {"dag-max-nodes", "N", "The most nodes to have at once; 16 if left out"},
    {"dag-max-jobs", "N", "With jobs, the most to have in the queue at once; 50 if left out"},
    {"dag-give-back", "on|off", "With off, the job keeps the nodes that the rest of its plan has no use for"},
    {"dag-run-dir", "DIR", "Keep the run here instead of in a new folder under weft-runs/"},
    {"dag-resume", "", "Bring the results up to date: run only what is missing or has changed"},
    {"dag-no-resume", "", "Run everything, even if the workflow says resume: true"},
    {"dag-node-timeout", "TIME", "How soon a silent node or coordinator counts as lost; 15s if left out"},
    {"dag-local-dir", "DIR", "Make each node's $WEFT_LOCAL under this folder"},
    {"dag-log-level", "LEVEL", "For the run's logs: trace, debug, info (the default), warn, error or off"},
};

// The job's control variables. Slurm may put SPANK_ before each name, and any user can forge them.
inline constexpr std::string_view kPredictionVariable = "WEFT_PREDICTION";
inline constexpr std::string_view kTasksVariable = "WEFT_TASKS";
/// This holds names with commas between them and no ranges. It is absent if the job is not to be pinned.
inline constexpr std::string_view kNodesVariable = "WEFT_NODES";
/// These hold the partition and the constraint that the plan assumed.
inline constexpr std::string_view kPartitionVariable = "WEFT_PARTITION";
inline constexpr std::string_view kConstraintVariable = "WEFT_CONSTRAINT";
/// This names the one of the job's several partitions that it is to keep.
inline constexpr std::string_view kPickedPartitionVariable = "WEFT_PICKED_PARTITION";

/// Starts the job's comment, or the part of it that weft adds.
inline constexpr std::string_view kCommentPrefix = "weft: predicted ";
/// The comment of a task's own job is this, and then its nodes as in WEFT_NODES.
inline constexpr std::string_view kTaskCommentPrefix = "weft: planned for ";

}  // namespace weft::sbatch
