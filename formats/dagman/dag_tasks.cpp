#include "formats/dagman/dag_tasks.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "base/limits.hpp"
#include "base/text.hpp"
#include "formats/dagman/dagman.hpp"
#include "formats/expand/cycles.hpp"

namespace weft::formats {

namespace {

/// The engine must not take these for the node's own, as they apply to its jobs or its POST script.
Rules without_statuses(Rules rules) {
  rules.final_status = rules.abort_status = std::nullopt;
  return rules;
}

Rules only_statuses(const Rules& rules) {
  return {.final_status = rules.final_status,
          .abort_status = rules.abort_status,
          .abort_succeeds = rules.abort_succeeds,
          .priority = rules.priority};
}

}  // namespace

DagTasks::DagTasks(const std::shared_ptr<const Origin>& origin, int outer_retries)
    : DagTasks(origin, outer_retries, read_dag(*origin)) {}

DagTasks::DagTasks(std::shared_ptr<const Origin> origin, int outer_retries, std::pair<Workflow, Dag> read)
    : origin_(std::move(origin)),
      outer_retries_(outer_retries),
      workflow_(std::move(read.first)),
      dag_(std::move(read.second)) {}

bool DagTasks::is_sub_workflow(TaskId id) {
  const DagNode& node = dag_.nodes[index_of(id)];
  if (node.is_done || node.is_noop || node.pre_skip || node.rules.is_last) return false;
  // A sub-DAG has an exit status only as a program.
  if (node.is_subdag) return node.post.exists() || (!node.rules.abort_status && !node.rules.final_status);
  const NodeFiles::Content& file = files_.of(node);
  return file.submit && !file.submit->is_one_job(NodeJobs(dag_, id, *origin_, 0).context());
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
    origin.read_part = [retries](const std::shared_ptr<const Origin>& own, const ExpansionInput&) {
      return DagTasks(own, retries).build();
    };
    workflow_.expansions[task] = {{{Source::Kind::workflow, (node.dir / node.file).lexically_normal()}},
                                  std::make_shared<const Origin>(std::move(origin))};
    return;
  }
  // If there is a POST script, its status is the node's.
  Rules rules = node.post.exists() ? Rules{.priority = node.rules.priority} : only_statuses(node.rules);
  rules.dag_part = DagPart::job;
  const Step job{.name = "job",
                 .line = 1,
                 .retries = retries,
                 .unusual_rules = std::make_shared<Rules>(std::move(rules))};
  workflow_.expansions[task] = NodeJobs(dag_, id, *origin_, earlier_tries).expansion(files_.of(node), job);
}

TaskId DagTasks::add_part(const DagNode& node, Step step, Rules rules) {
  if (workflow_.tasks.size() == limits::kTasks) throw InputError(limits::past_tasks());
  if (names_with_plus_.contains(step.name))
    throw InputError(fmt::format("weft calls a part of it '{}', so rename the node of that name", step.name));
  step.unusual_rules = std::make_shared<Rules>(std::move(rules));
  const std::string name = step.name;
  return workflow_.tasks.add({.name = name, .step = workflow_.steps.add(std::move(step)), .dir = node.dir});
}

void DagTasks::add_tries(TaskId id) {
  const DagNode& node = dag_.nodes[index_of(id)];
  std::vector<TaskId> deciders;
  for (int earlier = 0; earlier <= node.retries; ++earlier) {
    const NodeJobs jobs(dag_, id, *origin_, earlier);
    const auto part = [&](const std::string& name, std::string command) {
      Step step = step_for(node, earlier == 0 ? "+" + name : fmt::format("+retry{}+{}", earlier, name));
      step.command = std::move(command);
      if (earlier > 0) step.estimate.scenarios = {{.skipped = 1}};
      return step;
    };
    Rules of_pre = only_statuses(node.rules);
    if (earlier > 0 && node.rules.final_status)
      of_pre.condition =
          fmt::format("(((WEFT_DAG_RETURN < 0 ? 128 - WEFT_DAG_RETURN : WEFT_DAG_RETURN) != {}))",
                      *node.rules.final_status);
    const TaskId pre = add_part(node, part("pre", jobs.scripts().pre_alone()), of_pre);
    const TaskId body = add_part(node, part("jobs", ""), without_statuses(node.rules));
    set_expansion(body, id, earlier, 0);
    wiring_.add({pre, body}, EdgeKind::input);
    TaskId last = body;
    if (node.post.exists()) {
      last = add_part(node, part("post", jobs.scripts().post_alone()), only_statuses(node.rules));
      wiring_.add({pre, last}, EdgeKind::input);
      wiring_.add({body, last}, EdgeKind::end);
    }
    if (earlier == 0) first_parts_[id] = pre;
    for (const TaskId decider : std::exchange(deciders, {pre, last}))
      wiring_.add({decider, pre}, EdgeKind::failure);
    for (const TaskId any : {pre, body}) wiring_.add({any, id}, EdgeKind::end);
    wiring_.add({last, id}, EdgeKind::after | EdgeKind::end);
  }
}

void DagTasks::set_node(TaskId id) {
  const DagNode& node = dag_.nodes[index_of(id)];
  for (const NodeScript* script : {&node.pre, &node.post}) {
    if (script->exists() && !node.is_done) files_.warn_if_missing(node, script->words.front());
  }
  if (node.is_subdag && !node.is_done && !node.is_noop) files_.warn_if_missing(node, node.file);
  const bool is_expanded = is_sub_workflow(id);
  Rules rules = is_expanded ? without_statuses(node.rules) : node.rules;
  if (is_expanded && node.has_script()) rules = {.overrules_failures = true, .takes_any = true};
  rules.dag_part = DagPart::node;
  // The FINAL node of a sub-DAG ends only that DAG.
  if (origin_->depth > 0) rules.overrules_failures |= std::exchange(rules.is_last, false);
  Step step = step_for(node, "");
  step.unusual_rules = std::make_shared<Rules>(std::move(rules));
  if (is_expanded && !node.has_script()) {
    set_expansion(id, id, 0, node.retries);
  } else if (is_expanded || node.is_done) {
    step.command = "true";
    step.estimate.at_unit_speed = Seconds{0};
    if (is_expanded) add_tries(id);
  } else {
    step.retries = node.retries;
    NodeJobs(dag_, id, *origin_, 0).put_in_one_task(files_, step, workflow_.tasks[id]);
    if (node.is_noop && !node.has_script()) step.estimate.at_unit_speed = Seconds{0};
  }
  workflow_.tasks[id].step = workflow_.steps.add(std::move(step));
}

void DagTasks::wire_nodes() {
  const auto ends_sub_dag = [&](TaskId id) {
    return origin_->depth > 0 && dag_.nodes[index_of(id)].rules.is_last;
  };
  for (const Edge& edge : dag_.graph.edges()) {
    if (!ends_sub_dag(edge.child)) wiring_.add({edge.parent, first_parts_[edge.child]}, EdgeKind::after);
  }
  for (const TaskId last : first_parts_.ids()) {
    if (!ends_sub_dag(last)) continue;
    for (const TaskId other : workflow_.tasks.ids()) {
      if (other != last) wiring_.add({other, last}, EdgeKind::end);
    }
  }
  const bool is_plain = origin_->depth == 0 && workflow_.expansions.empty();
  workflow_.graph = is_plain ? std::move(dag_.graph) : Graph(workflow_.tasks.size(), wiring_, 0);
}

Workflow DagTasks::as_nested_run() {
  const std::string file = (origin_->root / origin_->source).lexically_relative(origin_->folder);
  const Step step{
      .name = "all", .line = 1, .command = kNestedRun + shell_quote(file), .retries = outer_retries_};
  workflow_.tasks.add({.name = step.name, .step = workflow_.steps.add(step)});
  workflow_.graph = Graph(1, Wiring{}, 0);
  return std::move(workflow_);
}

Workflow DagTasks::build() && {
  const auto aborts = [](const DagNode& node) { return node.rules.abort_status.has_value(); };
  if (origin_->depth > 0 && std::ranges::any_of(dag_.nodes, aborts)) return as_nested_run();
  for (DagNode& node : dag_.nodes) {
    // DAGMan retries a sub-DAG from its rescue file, which repeats only the nodes that failed.
    node.retries = std::min(((node.retries + 1) * (outer_retries_ + 1)) - 1, limits::kRetries);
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
