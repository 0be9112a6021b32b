#include "cli/console/task_story_text.hpp"

#include <fmt/ranges.h>

#include "base/text.hpp"
#include "report/data/json_text.hpp"
#include "report/text/table.hpp"

namespace weft::cli {

namespace {

using report::Json;
using report::Row;

std::vector<std::string> outputs_of(const app::TaskStory& story) {
  std::vector<std::string> paths;
  for (const FileId file : story.workflow.tasks[story.in_workflow].outputs)
    paths.push_back(story.workflow.files[file].path);
  return paths;
}

std::string folder_of(const app::TaskStory& story) {
  const std::string& dir = story.workflow.tasks[story.in_workflow].dir;
  if (is_node_local(dir)) return dir;
  return dir.empty() ? story.workflow_folder() : story.workflow_folder() / dir;
}

std::string needs_of(const Step& step) {
  std::string text =
      to_text(step.needs) + (step.nodes > 1 ? fmt::format(" on each of {} nodes", step.nodes) : "");
  for (const ResourceNeed& need : step.rules().resources)
    text += need.is_gpu_type() ? ", " + need.name : fmt::format(", {}:{}", need.name, need.count);
  return text + (step.timeout ? ", for at most " + to_text(*step.timeout) : "");
}

void add_lines(std::vector<Row>& rows, std::string label, const std::vector<std::string>& lines,
               std::size_t most) {
  for (const std::string& line : std::span(lines).first(std::min(lines.size(), most)))
    rows.push_back({std::exchange(label, ""), report::printable(line)});
  if (lines.size() > most)
    rows.push_back({"", fmt::format("and {} more, which --json lists", lines.size() - most)});
}

std::string attempt_table(const app::TaskStory& story) {
  const TaskStatus& task = story.task();
  std::vector<Row> rows{{"ATTEMPT", "NODE", "TIME", "CPU TIME", "PEAK MEMORY", "RESULT"}};
  for (std::size_t index = 0; index < task.attempt_count(); ++index) {
    const AttemptStatus& attempt = task.attempt(index);
    const std::string result =
        attempt.cause.empty() ? std::string(to_text(attempt.outcome)) : report::printable(attempt.cause);
    rows.push_back({std::to_string(index + 1), story.status.nodes[attempt.node].name,
                    to_text(attempt.end.value_or(story.status.elapsed) - attempt.start),
                    attempt.end ? to_text(attempt.cpu_time) : "",
                    attempt.end ? to_text(attempt.peak_memory) : "", attempt.end ? result : "running"});
  }
  return task.attempt_count() == 0 ? "" : "\n" + report::table(rows);
}

}  // namespace

std::string task_story_text(const app::TaskStory& story) {
  constexpr std::size_t kMostPaths = 20;
  const Step& step = story.workflow.step_of(story.in_workflow);
  std::vector<std::string> variables;
  for (const auto& [name, value] : story.variables()) variables.push_back(fmt::format("{}={}", name, value));
  std::vector<Row> rows{{"why", report::printable(story.reason())}};
  add_lines(rows, "when", split(step.rules().condition, '\n'), os::kToTheEnd);
  add_lines(rows, "command", split(story.command(), '\n'), os::kToTheEnd);
  add_lines(rows, "until", split(step.rules().until, '\n'), os::kToTheEnd);
  rows.push_back({"folder", report::printable(folder_of(story))});
  add_lines(rows, "variables", variables, os::kToTheEnd);
  add_lines(rows, "inputs", story.inputs(), kMostPaths);
  add_lines(rows, "outputs", outputs_of(story), kMostPaths);
  rows.push_back({"asks for", needs_of(step)});
  if (const AttemptStatus* const last = story.task().last_attempt())
    add_lines(rows, "note", last->notes, kMostPaths);
  rows.push_back({"run", story.run.display_name()});
  return fmt::format("{}: {}\n{}{}", story.task().name, to_text(story.task().state),
                     report::table(rows, "  "), attempt_table(story));
}

std::string task_story_json(const app::TaskStory& story) {
  const TaskStatus& task = story.task();
  Json variables = Json::object();
  for (const auto& [name, value] : story.variables()) variables[name] = value;
  Json attempts = Json::array();
  for (std::size_t index = 0; index < task.attempt_count(); ++index) {
    const AttemptStatus& attempt = task.attempt(index);
    attempts.push_back({{"node", story.status.nodes[attempt.node].name},
                        {"seconds", (attempt.end.value_or(story.status.elapsed) - attempt.start).count()},
                        {"cpu_seconds", attempt.cpu_time.count()},
                        {"peak_memory_bytes", attempt.peak_memory.count},
                        {"outcome", attempt.end ? Json(to_text(attempt.outcome)) : Json()},
                        {"cause", attempt.cause}});
  }
  return report::dump({{"name", task.name},
                       {"state", to_text(task.state)},
                       {"why", story.reason()},
                       {"command", story.command()},
                       {"folder", folder_of(story)},
                       {"variables", std::move(variables)},
                       {"inputs", story.inputs()},
                       {"outputs", outputs_of(story)},
                       {"attempts", std::move(attempts)},
                       {"run", story.run.path().native()}}) +
         "\n";
}

}  // namespace weft::cli
