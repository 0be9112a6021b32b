#include "report/data/json.hpp"

#include "planner/analysis/plan_view.hpp"
#include "report/data/json_text.hpp"
#include "report/text/explanation_text.hpp"

namespace weft::report {
namespace {

Json seconds_or_null(const std::optional<Seconds>& time) { return time ? Json(time->count()) : Json(); }

Json text_or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

Json range_or_null(const std::optional<MakespanRange>& range) {
  return range ? Json{{"p10", range->low.count()}, {"p90", range->high.count()}} : Json();
}

Json replan_list(const std::vector<Replan>& replans) {
  Json list = Json::array();
  for (const Replan& replan : replans) {
    list.push_back({{"time", replan.time.count()},
                    {"reason", replan.reason},
                    {"moved", replan.moved},
                    {"forecast_makespan", replan.forecast.count()}});
  }
  return list;
}

/// Appends "tasks" one at a time, because a JSON tree of a million tasks would be larger than the whole plan.
template <class Describe>
std::string dump_with_tasks(Json head, const PlanView& view, Describe describe) {
  head["tasks"] = Json::array();
  std::string text = dump(head);
  text.resize(text.rfind(']'));
  Json entry;
  for (const TaskId task : view.tasks()) {
    text.append(entry.is_null() ? "\n    " : ",\n    ");
    entry["name"] = view.name_of(task);
    describe(task, entry);
    text.append(dump(entry, -1));
  }
  return std::move(text) + "\n  ]\n}\n";
}

Json task_definition(const Workflow& workflow, TaskId id) {
  const Task& task = workflow.tasks[id];
  const Step& step = workflow.steps[task.step];
  const auto paths = [&](const std::vector<FileId>& files) {
    Json list = Json::array();
    for (const FileId file : files) list.push_back(workflow.files[file].path);
    return list;
  };
  Json after = Json::array();
  for (const TaskId parent : workflow.graph.awaited_by(id)) after.push_back(workflow.tasks[parent].name);
  Json env = Json::object();
  for (const Variables* variables : {&step.env, &task.variables}) {
    for (const auto& [name, value] : *variables) env[name] = value;
  }
  return {{"name", task.name},
          {"run", std::visit([](const auto& command) { return Json(command); }, step.command)},
          {"env", env},
          {"cores", step.needs.cores},
          {"memory_bytes", step.needs.memory.count},
          {"gpus", step.needs.gpus},
          {"nodes", step.nodes},
          {"timeout", seconds_or_null(step.timeout)},
          {"after", after},
          {"inputs", paths(workflow.inputs_of(id))},
          {"outputs", paths(task.outputs)}};
}

Json explanation_or_null(const RunStatus& status) {
  const std::optional<Explanation> explanation = explain(status);
  if (!explanation) return {};
  Json parts;
  for (std::size_t cause = 0; cause < Explanation::kCount; ++cause)
    parts[std::string(names_of(cause).key)] = explanation->parts.at(cause).seconds.count();
  Json path = Json::array();
  for (const AttemptRef attempt : explanation->path) {
    const TaskStatus& task = status.tasks[attempt.task];
    if (path.empty() || path.back() != task.name) path.push_back(task.name);
  }
  return {{"difference", explanation->difference.count()},
          {"parts", parts},
          {"why", why_text(status, *explanation)},
          {"critical_path", path}};
}

Json wait_or_null(const QueueWait* wait) {
  if (wait == nullptr) return {};
  return {{"reason", wait->reason},
          {"explanation", wait->explanation},
          {"expected_start", seconds_or_null(wait->expected_start)}};
}

Json task_status(const RunStatus& status, const TaskStatus& task) {
  const AttemptStatus none;
  const bool started = task.attempt_count() > 0;
  const AttemptStatus& last = started ? *task.last_attempt() : none;
  Json nodes = started ? Json::array({status.nodes[last.node].name}) : Json::array();
  for (const NodeId partner : last.partners) nodes.push_back(status.nodes[partner].name);
  return {{"name", task.name},
          {"state", to_text(task.state)},
          {"node", started ? Json(status.nodes[last.node].name) : Json()},
          {"nodes", nodes},
          {"job_id", text_or_null(last.job_id)},
          {"waiting", wait_or_null(status.wait_of(last.job_id))},
          {"attempts", task.attempt_count()},
          {"up_to_date", task.is_up_to_date()},
          {"iteration", started ? Json(last.iteration) : Json()},
          {"exit_code", last.exit_code ? Json(*last.exit_code) : Json()},
          {"start", started ? Json(task.start().count()) : Json()},
          {"end", seconds_or_null(last.end)},
          {"predicted_node", status.nodes[task.predicted.node].name},
          {"predicted_start", task.predicted.start.count()},
          {"predicted_end", task.predicted.end.count()},
          {"cpu_seconds", last.exit_code ? Json(last.cpu_time.count()) : Json()},
          {"memory_bytes", last.memory.count > 0 ? Json(last.memory.count) : Json()},
          {"peak_memory_bytes", last.exit_code ? Json(last.peak_memory.count) : Json()},
          {"outcome", last.end ? Json(to_text(last.outcome)) : Json()},
          {"rerun_reason", text_or_null(task.rerun_reason)},
          {"cause", text_or_null(last.cause)},
          {"notes", last.notes},
          {"blocked_by", task.blocked_by ? Json(status.tasks[*task.blocked_by].name) : Json()}};
}

Json allocation_list(const RunStatus& status) {
  Json jobs = Json::array();
  for (const AllocationStatus& job : status.allocations) {
    Json hosts = Json::array();
    for (const NodeId node : job.nodes) hosts.push_back(status.nodes[node].name);
    jobs.push_back(
        {{"job_id", job.job_id},
         {"partition", job.partition},
         {"state", job.state()},
         {"nodes", std::move(hosts)},
         {"node_count", job.node_count},
         {"cores", job.each.cores},
         {"gpus", job.each.gpus},
         {"memory_bytes", job.each.memory == kUnlimitedMemory ? Json() : Json(job.each.memory.count)},
         {"asked", job.asked.count()},
         {"start", seconds_or_null(job.start)},
         {"end", seconds_or_null(job.end)},
         {"waiting", wait_or_null(status.wait_of(job.job_id))},
         {"cause", text_or_null(job.cause)}});
  }
  return jobs;
}

}  // namespace

std::string check_json(const Workflow& workflow, bool with_tasks) {
  Json result{{"tasks", workflow.tasks.size()}, {"edges", workflow.graph.dependency_count()}};
  if (with_tasks) {
    for (const TaskId task : workflow.graph.task_order())
      result["task_list"].push_back(task_definition(workflow, task));
  }
  return dump(result) + "\n";
}

std::string plan_json(const Costs& costs, const Plan& plan, Seconds planning) {
  const PlanView view(costs, plan);
  Json path = Json::array();
  for (const TaskId task : view.critical_path()) path.push_back(view.name_of(task));
  Json head{{"algorithm", plan.algorithm},
            {"makespan", plan.makespan.count()},
            {"range", range_or_null(plan.range)},
            {"basis", text_or_null(plan.basis)},
            {"lower_bound", plan.lower_bound.count()},
            {"cost", plan.plan_cost ? Json(plan.plan_cost->score.cost) : Json()},
            {"reliability", plan.plan_cost ? Json(plan.plan_cost->score.reliability()) : Json()},
            {"planning_seconds", planning.count()},
            {"caveats", plan.caveats},
            {"critical_path", std::move(path)}};
  return dump_with_tasks(std::move(head), view, [&](TaskId task, Json& entry) {
    const Slot& slot = plan.schedule[task];
    entry["node"] = costs.platform().nodes[slot.node].name;
    entry["start"] = slot.start.count();
    entry["end"] = slot.end.count();
    entry.erase("nodes");
    if (costs.partner_count(task) == 0) return;
    for (const NodeId node : plan.schedule.nodes_of(task))
      entry["nodes"].push_back(costs.platform().nodes[node].name);
  });
}

std::string simulation_json(const Costs& costs, const Plan& plan, const Simulation& run) {
  Json head{{"state", to_text(run.succeeded ? RunState::succeeded : RunState::failed)},
            {"algorithm", plan.algorithm},
            {"predicted_makespan", plan.makespan.count()},
            {"makespan", run.makespan.count()},
            {"transfers", run.transfer_count},
            {"transferred_bytes", run.transferred.count},
            {"replans", replan_list(run.replans)}};
  return dump_with_tasks(std::move(head), PlanView(costs, plan), [&](TaskId task, Json& entry) {
    const Slot& slot = run.schedule[task];
    const bool started = run.tasks[task].attempts > 0;
    entry["state"] = to_text(run.tasks[task].state);
    entry["attempts"] = run.tasks[task].attempts;
    entry["node"] = started ? Json(costs.platform().nodes[slot.node].name) : Json();
    entry["start"] = started ? Json(slot.start.count()) : Json();
    entry["end"] = started ? Json(slot.end.count()) : Json();
    entry["predicted_node"] = costs.platform().nodes[plan.schedule[task].node].name;
  });
}

std::string status_json(const RunStatus& status, const std::string& run_folder, const Variables& parameters) {
  Json nodes = Json::array();
  for (const NodeStatus& node : status.nodes) {
    if (node.kind == NodeStatus::Kind::partition) continue;
    nodes.push_back({{"name", node.name},
                     {"cores", node.cores},
                     {"speed", node.speed},
                     {"pid", node.pid},
                     {"state", status.state_of(node)}});
  }
  Json incidents = Json::array();
  for (const Incident& incident : status.incidents)
    incidents.push_back({{"time", incident.time.count()}, {"what", incident.what}});
  const CoreTime cores = core_time_of(status);
  const std::optional<Score>& priced = status.ledger.predicted;
  const Objectives& objectives = status.ledger.objectives;
  Json tasks = Json::array();
  for (const TaskStatus& task : status.tasks) tasks.push_back(task_status(status, task));
  Json params = Json::object();
  for (const auto& [name, value] : parameters) params[name] = value;
  return dump({{"name", status.name},
               {"state", to_text(status.state)},
               {"reason", text_or_null(status.reason)},
               {"run_dir", run_folder},
               {"params", std::move(params)},
               {"job_id", text_or_null(status.job_id)},
               {"waiting", wait_or_null(status.wait_of(status.job_id))},
               {"host", text_or_null(status.host)},
               {"pid", status.pid > 0 ? Json(status.pid) : Json()},
               {"algorithm", text_or_null(status.algorithm)},
               {"caveats", status.caveats},
               {"predicted_makespan", seconds_or_null(status.predicted_makespan)},
               {"predicted_range", range_or_null(status.predicted_range)},
               {"basis", text_or_null(status.basis)},
               {"forecast_makespan", has_ended(status.state) || status.is_only_waiting()
                                         ? Json()
                                         : seconds_or_null(status.forecast)},
               {"makespan", seconds_or_null(status.makespan)},
               {"lower_bound", status.lower_bound.count()},
               {"prediction_error", explanation_or_null(status)},
               {"predicted_cost", priced ? Json(priced->cost) : Json()},
               {"cost", priced ? Json(status.cost()) : Json()},
               {"predicted_reliability", priced ? Json(priced->reliability()) : Json()},
               {"deadline", seconds_or_null(objectives.deadline)},
               {"max_cost", objectives.max_cost ? Json(*objectives.max_cost) : Json()},
               {"min_reliability", objectives.min_reliability ? Json(*objectives.min_reliability) : Json()},
               {"queue_wait_seconds", seconds_or_null(status.queue_wait)},
               {"core_seconds_used", cores.used.count()},
               {"core_seconds_idle", cores.idle.count()},
               {"startup_seconds", status.startup.count()},
               {"progress", status.progress()},
               {"transfers", status.transfers.size()},
               {"transferred_bytes", status.transferred.count},
               {"replans", replan_list(status.replans)},
               {"incidents", std::move(incidents)},
               {"allocations", allocation_list(status)},
               {"nodes", std::move(nodes)},
               {"tasks", std::move(tasks)}}) +
         "\n";
}

}  // namespace weft::report
