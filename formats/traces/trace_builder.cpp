#include "formats/traces/trace_builder.hpp"

#include <cmath>
#include <filesystem>

#include <fmt/core.h>

#include "base/limits.hpp"
#include "base/suggest.hpp"
#include "base/text.hpp"
#include "formats/expand/cycles.hpp"

namespace weft::formats {

std::uint32_t TraceBuilder::Names::number_of(std::string_view name) {
  if (const auto found = numbers_.find(name)) return *found;
  const auto number = static_cast<std::uint32_t>(starts_.size() - 1);
  starts_.push_back(text_.append(name).size());
  numbers_.add(number);
  return number;
}

TraceBuilder::TraceBuilder(std::string source)
    : workflow_{.name = one_line(std::filesystem::path(source).stem()),
                .source = std::move(source),
                .is_trace = true} {}

double TraceBuilder::number(std::string_view text, std::string_view label, int line) const try {
  return text.starts_with('-') ? -parse_number(text.substr(1))
                               : parse_number(text.substr(text.starts_with('+') ? 1 : 0));
} catch (const InputError&) {
  throw error(line,
              fmt::format("{}: '{}' is not a number such as 2 or 0.5", label, one_line(std::string(text))));
}

std::uint32_t TraceBuilder::mention(std::string_view task, int line) {
  if (task.empty() || task.size() > limits::kNameBytes) {
    throw error(line, fmt::format("a task needs a name of 1 to {} bytes", limits::kNameBytes));
  }
  const std::uint32_t number = task_names_.number_of(one_line(std::string(task)));
  if (number == limits::kTasks) throw error(line, limits::past_tasks());
  if (number == mentions_.size()) mentions_.push_back({.line = line});
  return number;
}

Bytes TraceBuilder::size_of(double bytes, int line) {
  if (bytes > limits::kLargestSize) throw error(line, "this size is larger than the limit of 100 PB");
  if (bytes < 0) ++negative_sizes_;
  return {std::llround(std::max(bytes, 0.0))};
}

void TraceBuilder::add_task(const TaskFacts& task) {
  const std::uint32_t number = mention(task.name, task.line);
  if (const auto first = mentions_[number].task) {
    throw error(task.line, fmt::format("task '{}' is repeated; the first is on line {}", task_names_[number],
                                       workflow_.step_of(*first).line));
  }
  const std::string program = one_line(std::string(task.program.substr(0, limits::kNameBytes)));
  Step step{.name = std::string(task_names_[number]), .line = task.line, .command = program};
  if (task.seconds) {
    if (*task.seconds > limits::kLongestSeconds)
      throw error(task.line, "this run time is longer than the limit of ten years");
    if (*task.seconds < 0) ++negative_times_;
    step.estimate.at_unit_speed = Seconds(*task.seconds > 0 ? *task.seconds : 0);
  }
  if (task.cores > limits::kCores)
    throw error(task.line, fmt::format("past the limit of {} cores", limits::kCores));
  step.needs = {static_cast<int>(std::max(std::ceil(task.cores.value_or(1)), 1.0)),
                size_of(task.memory_bytes.value_or(0), task.line)};
  mentions_[number].task = workflow_.tasks.add(
      {.name = std::string(task_names_[number]), .step = workflow_.steps.add(std::move(step))});
}

void TraceBuilder::add_edge(std::string_view parent, std::string_view child, int line) {
  if (edges_.size() == limits::kEdges) throw error(line, limits::past_edges());
  edges_.push_back({.parent = TaskId{mention(parent, line)}, .child = TaskId{mention(child, line)}});
}

void TraceBuilder::add_use(std::vector<FileUse>& uses, std::string_view task, std::string_view file,
                           double bytes, int line) {
  if (file.empty()) throw error(line, "a file needs a name");
  if (reads_.size() + writes_.size() == limits::kPaths) {
    throw error(line, fmt::format("past the limit of {} inputs and outputs", limits::kPaths));
  }
  uses.push_back({file_names_.number_of(file), TaskId{mention(task, line)}, size_of(bytes, line), line});
}

void TraceBuilder::add_input(std::string_view task, std::string_view file, double bytes, int line) {
  add_use(reads_, task, file, bytes, line);
}

void TraceBuilder::add_output(std::string_view task, std::string_view file, double bytes, int line) {
  add_use(writes_, task, file, bytes, line);
}

TaskId TraceBuilder::resolve(std::uint32_t mention) const {
  if (const auto task = mentions_[mention].task) return *task;
  std::vector<std::string_view> known;
  for (const Task& task : workflow_.tasks) known.push_back(task.name);
  throw error(mentions_[mention].line, fmt::format("unknown task '{}'{}", task_names_[mention],
                                                   suggestion(task_names_[mention], known)));
}

Workflow TraceBuilder::finish() && {
  if (workflow_.tasks.empty()) throw error(1, "no tasks");
  for (Edge& edge : edges_)
    edge = {.parent = resolve(index_of(edge.parent)), .child = resolve(index_of(edge.child))};
  for (std::vector<FileUse>* uses : {&reads_, &writes_}) {
    for (FileUse& use : *uses) use.task = resolve(index_of(use.task));
  }

  connect_by_files(workflow_, std::move(edges_), std::move(reads_), std::move(writes_),
                   [&](std::uint32_t name) { return file_names_[name]; });
  require_no_cycle(workflow_, "an edge or a file");
  if (negative_times_ + negative_sizes_ > 0) {
    workflow_.warnings.push_back(fmt::format("{}: {} and {} count as zero", workflow_.source,
                                             counted(negative_times_, "negative run time"),
                                             counted(negative_sizes_, "negative size")));
  }
  return std::move(workflow_);
}

}  // namespace weft::formats
