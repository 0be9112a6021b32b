#include "formats/dagman/dag_tasks.hpp"

#include <algorithm>

#include <fmt/ranges.h>

#include "base/limits.hpp"
#include "formats/dagman/dagman.hpp"
#include "formats/expand/cycles.hpp"

namespace weft::formats {

namespace {

/// A shell writes death by signal N as 128 + N, and DAGMan as -N.
constexpr std::string_view kLastStatus = "(WEFT_DAG_RETURN < 0 ? 128 - WEFT_DAG_RETURN : WEFT_DAG_RETURN)";

/// The node must be a sub-workflow.
bool has_tries(const DagNode& node) {
  if (node.has_script() || node.rules.is_final) return true;
  return node.is_subdag ? node.is_retried_whole || node.rules.abort_status || node.rules.final_status
                        : node.all_retries() > 0;
}

Rules rules_of_part(const DagNode& node, DagPart part, int earlier_tries, bool may_abort) {
  Rules rules{.is_final = node.rules.is_final,
              .priority = node.rules.priority,
              .dag_part = part,
              .earlier_tries = earlier_tries};
  if (may_abort) {
    rules.abort_status = node.rules.abort_status;
    rules.abort_return = node.rules.abort_return;
  }
  return rules;
}

std::string condition_for_retry(const DagNode& node) {
  std::vector<std::string> tests;
  for (const std::optional<int>& status : {node.rules.final_status, node.rules.abort_status}) {
    if (status) tests.push_back(fmt::format("{} != {}", kLastStatus, *status));
  }
  if (node.pre_skip) tests.push_back(fmt::format("WEFT_DAG_PRE != {}", *node.pre_skip));
  return tests.empty() ? "" : fmt::format("(( {} ))", fmt::join(tests, " && "));
}

}  // namespace

DagTasks::DagTasks(const std::shared_ptr<const Origin>& origin, Outer outer)
    : DagTasks(origin, outer, read_dag(*origin)) {}

DagTasks::DagTasks(std::shared_ptr<const Origin> origin, Outer outer, std::pair<Workflow, Dag> read)
    : origin_(std::move(origin)),
      outer_(outer),
      workflow_(std::move(read.first)),
      dag_(std::move(read.second)) {}

void DagTasks::take_outer_retries() {
  const auto depends_on_tries = [](const DagNode& node) {
    return node.rules.abort_status || node.rules.final_status || node.rules.is_final;
  };
  if (outer_.retries > 0 && std::ranges::any_of(dag_.nodes, depends_on_tries)) {
    dag_.nodes = {{.name = "all",
                   .line = 1,
                   .file = (origin_->root / origin_->source).lexically_relative(origin_->folder),
                   .is_subdag = true,
                   .is_retried_whole = true}};
    dag_.graph = Graph(1, std::vector<Edge>());
  }
  for (DagNode& node : dag_.nodes) node.outer_retries = outer_.retries;
}

bool DagTasks::is_sub_workflow(TaskId id) {
  const DagNode& node = dag_.nodes[index_of(id)];
  if (node.is_done || node.is_noop) return false;
  if (node.is_subdag) return true;
  const NodeFiles::Content& file = files_.of(node);
  return file.submit && !NodeJobs(dag_, id, *origin_).fits_one_task(*file.submit);
}

std::string DagTasks::unless_done(const DagNode& node) const {
  return outer_.is_retry && !node.rules.is_final ? "[ $WEFT_DAG_IS_DONE = false ]" : "";
}

Step DagTasks::step_for(const DagNode& node, const std::string& suffix) const {
  return {.name = node.name + suffix, .line = node.line, .env = dag_.env};
}

void DagTasks::set_expansion(TaskId task, TaskId id, int earlier_tries, int retries) {
  const DagNode& node = dag_.nodes[index_of(id)];
  workflow_.tasks[task].role = Role::subworkflow_start;
  if (node.dir.empty()) workflow_.tasks[task].dir = ".";
  if (node.is_subdag) {
    Origin origin = *origin_;
    origin.resource_limits = dag_.concurrency_limits;
    origin.read_part = [outer = Outer{retries, outer_.is_retry || earlier_tries > 0}](
                           const std::shared_ptr<const Origin>& own, const ExpansionInput&) {
      return DagTasks(own, outer).build();
    };
    workflow_.expansions[task] = {{{Source::Kind::workflow, (node.dir / node.file).lexically_normal()}},
                                  std::make_shared<const Origin>(std::move(origin))};
    return;
  }
  // If there is a POST script, its status is the node's.
  const Step job{.name = "job",
                 .line = 1,
                 .unusual_rules = std::make_shared<Rules>(
                     rules_of_part(node, DagPart::job, earlier_tries, !node.post.exists()))};
  workflow_.expansions[task] = NodeJobs(dag_, id, *origin_, earlier_tries).expansion(files_.of(node), job);
}

TaskId DagTasks::add_task(Step step, Rules rules, const std::filesystem::path& dir) {
  if (workflow_.tasks.size() == limits::kTasks) throw InputError(limits::past_tasks());
  if (names_with_plus_.contains(step.name))
    throw InputError(fmt::format("weft calls a part of it '{}', so rename the node of that name", step.name));
  step.unusual_rules = std::make_shared<Rules>(std::move(rules));
  const std::string name = step.name;
  return workflow_.tasks.add({.name = name, .step = workflow_.steps.add(std::move(step)), .dir = dir});
}

void DagTasks::add_tries(TaskId id) {
  const DagNode& node = dag_.nodes[index_of(id)];
  std::vector<TaskId> deciders;
  for (int earlier = 0; earlier <= node.all_retries(); ++earlier) {
    const NodeJobs jobs(dag_, id, *origin_, earlier);
    const auto add_part = [&](const std::string& name, std::string command, Rules rules) {
      Step step = step_for(node, earlier == 0 ? "+" + name : fmt::format("+retry{}+{}", earlier, name));
      if (command == "true") step.estimate.at_unit_speed = Seconds{0};
      step.command = std::move(command);
      if (earlier > 0) step.estimate.scenarios = {{.skipped = 1}};
      const TaskId part = add_task(std::move(step), std::move(rules), node.dir);
      wiring_.add({part, id}, EdgeKind::end);
      return part;
    };
    Rules of_pre = rules_of_part(node, DagPart::pre, earlier,
                                 node.pre.exists() && node.pre_skip != node.rules.abort_status);
    of_pre.condition = earlier == 0 ? unless_done(node) : condition_for_retry(node);
    const TaskId pre = add_part("pre", jobs.scripts().pre_alone(), of_pre);
    Rules of_body = rules_of_part(node, DagPart::body, earlier, false);
    of_body.category = node.rules.category;
    of_body.most_at_once = node.rules.most_at_once;
    const TaskId body = add_part("jobs", "", of_body);
    set_expansion(body, id, earlier, 0);
    // The first kind passes a skip on, and the second makes a resume repeat the jobs if PRE ran again.
    wiring_.add({pre, body}, EdgeKind::input | EdgeKind::after);
    TaskId last = body;
    if (node.post.exists()) {
      last = add_part("post", jobs.scripts().post_alone(), rules_of_part(node, DagPart::post, earlier, true));
      wiring_.add({pre, last}, EdgeKind::input);
      wiring_.add({body, last}, EdgeKind::end);
    }
    if (earlier == 0) first_parts_[id] = pre;
    for (const TaskId decider : std::exchange(deciders, {pre, last}))
      wiring_.add({decider, pre}, EdgeKind::failure);
  }
}

void DagTasks::set_node(TaskId id) {
  const DagNode& node = dag_.nodes[index_of(id)];
  for (const NodeScript* script : {&node.pre, &node.post}) {
    if (script->exists() && !node.is_done) files_.warn_if_missing(node, script->words.front());
  }
  if (node.is_subdag && !node.is_done && !node.is_noop) files_.warn_if_missing(node, node.file);
  const bool is_expanded = is_sub_workflow(id);
  const bool is_tried = is_expanded && has_tries(node);
  // A sub-DAG has no task of its own that could exit with its status.
  Rules rules =
      is_tried ? rules_of_part(node, DagPart::node, 0, node.is_subdag && !node.post.exists()) : node.rules;
  if (is_expanded && !is_tried) rules.abort_status = rules.final_status = std::nullopt;
  rules.dag_part = DagPart::node;
  rules.condition = unless_done(node);
  // The FINAL node of a sub-DAG ends only that DAG.
  rules.is_last = rules.is_final && origin_->depth == 0;
  rules.overrules_failures = is_tried || (rules.is_final && !rules.is_last);
  Step step = step_for(node, "");
  step.unusual_rules = std::make_shared<Rules>(std::move(rules));
  if (is_tried) {
    const std::string unless_skipped =
        node.pre_skip ? fmt::format("[ $WEFT_DAG_PRE = {} ] || ", *node.pre_skip) : "";
    step.command = fmt::format("{}exit $({}) # as its last try did", unless_skipped, kLastStatus);
    step.estimate.at_unit_speed = Seconds{0};
    add_tries(id);
  } else if (is_expanded) {
    set_expansion(id, id, 0, node.all_retries());
  } else if (node.is_done) {
    step.command = "true";
    step.estimate.at_unit_speed = Seconds{0};
  } else {
    step.retries = node.all_retries();
    NodeJobs(dag_, id, *origin_).put_in_one_task(files_, step, workflow_.tasks[id]);
    if (node.is_noop && !node.has_script()) step.estimate.at_unit_speed = Seconds{0};
  }
  workflow_.tasks[id].step = workflow_.steps.add(std::move(step));
}

void DagTasks::wire_nodes() {
  // The engine itself keeps the outermost FINAL node for last, but not its parts.
  const auto awaits_all = [&](TaskId id) {
    return workflow_.rules_of(id).is_final && (origin_->depth > 0 || first_parts_[id] != id);
  };
  for (const Edge& edge : dag_.graph.edges()) {
    if (awaits_all(edge.child)) continue;
    const TaskId first = first_parts_[edge.child];
    // A task whose parents were all skipped as done would be skipped too, unless it waits for their end.
    wiring_.add({edge.parent, first},
                outer_.is_retry ? EdgeKind::after | EdgeKind::end : EdgeKinds(EdgeKind::after));
    if (first != edge.child) wiring_.add({edge.parent, edge.child}, EdgeKind::after);
  }
  for (const TaskId last : first_parts_.ids()) {
    if (!awaits_all(last)) continue;
    for (const TaskId other : workflow_.tasks.ids()) {
      if (workflow_.rules_of(other).is_final) continue;
      wiring_.add({other, first_parts_[last]}, EdgeKind::end);
      if (origin_->depth > 0) wiring_.add({other, last}, EdgeKind::end);
    }
  }
  const auto aborts = [](const DagNode& node) { return node.rules.abort_status.has_value(); };
  if (origin_->depth > 0 && std::ranges::any_of(dag_.nodes, aborts)) add_exit_task();
  const bool is_plain = origin_->depth == 0 && workflow_.expansions.empty();
  workflow_.graph = is_plain ? std::move(dag_.graph) : Graph(workflow_.tasks.size(), wiring_, 0);
}

void DagTasks::add_exit_task() {
  // A resume must not take a node that is new in the file for one that an abort has cancelled, so the command
  // changes with the nodes.
  std::string nodes;
  for (const Task& task : workflow_.tasks) nodes += fmt::format("{} {}\n", task.name, task.dir);
  Step step{.name = "+exit",
            .line = 1,
            .command = fmt::format("exit $WEFT_DAG_EXIT # {:x}", std::hash<std::string>()(nodes))};
  step.estimate.at_unit_speed = Seconds{0};
  const TaskId exit = add_task(std::move(step),
                               {.is_final = true, .dag_part = DagPart::exit, .overrules_failures = true}, {});
  for (const TaskId other : IdRange<TaskId>(index_of(exit))) wiring_.add({other, exit}, EdgeKind::end);
}

Workflow DagTasks::build() && {
  take_outer_retries();
  for (const DagNode& node : dag_.nodes) {
    if (node.name.find('+') != std::string::npos) names_with_plus_.insert(node.name);
    first_parts_.add(workflow_.tasks.add({.name = node.name, .dir = node.dir}));
  }
  for (const TaskId id : first_parts_.ids()) try {
      set_node(id);
    } catch (const FileError&) {
      throw;
    } catch (const InputError& mistake) {
      const DagNode& node = dag_.nodes[index_of(id)];
      throw FileError(workflow_.source, node.line, fmt::format("node '{}': {}", node.name, mistake.what()));
    }
  wire_nodes();
  require_no_cycle(workflow_, "a PARENT line");
  return std::move(workflow_);
}

}  // namespace weft::formats
