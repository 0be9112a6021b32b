#include "formats/batch/batch_script.hpp"

#include <algorithm>
#include <array>
#include <map>

#include <fmt/format.h>

#include "base/limits.hpp"
#include "base/text.hpp"
#include "formats/batch/interpreter.hpp"
#include "formats/batch/requests.hpp"
#include "formats/syntax/input_text.hpp"
#include "formats/syntax/signal_values.hpp"
#include "formats/syntax/slurm_values.hpp"
#include "formats/workflow/variables.hpp"
#include "slurm/syntax/known_options.hpp"
#include "weft/base/input_error.hpp"

namespace weft::formats {
namespace {

/// Reads indices such as `1-9:2,20%4`.
void read_array(const std::string& text, BatchSettings& settings) {
  constexpr int kLargestIndex = 4'000'000;
  const std::size_t percent = text.find('%');
  if (percent != std::string::npos)
    settings.most_at_once = parse_count(text.substr(percent + 1), 1, kLargestIndex);
  std::vector<int> indices;
  for (const std::string& part : split(text.substr(0, percent), ',')) {
    const std::string range = part.substr(0, part.find(':'));
    const int stride = range == part ? 1 : parse_count(part.substr(range.size() + 1), 1, kLargestIndex);
    const int first = parse_count(range.substr(0, range.find('-')), 0, kLargestIndex);
    const int last = parse_count(range.substr(range.find('-') + 1), first, kLargestIndex);
    if (indices.size() + ((last - first) / stride) >= limits::kTasks) throw InputError(limits::past_tasks());
    for (int index = first; index <= last; index += stride) indices.push_back(index);
  }
  if (indices.empty()) throw InputError("it names no index");
  sort_and_drop_repeats(indices);
  for (const int index : indices) settings.indices.push_back(std::to_string(index));
}

/// Reads `[ALL,]NAME[=value],...`, NONE or NIL. A value with a comma is in quotes.
Variables read_export(const std::string& text, BatchSettings& settings) {
  std::vector<std::string> entries(1);
  for (char quote = 0; const char letter : text) {
    const bool is_quote = quote == 0 ? letter == '"' || letter == '\'' : letter == quote;
    if (is_quote) quote = quote == 0 ? letter : '\0';
    if (letter == ',' && quote == 0) {
      entries.emplace_back();
    } else if (!is_quote) {
      entries.back() += letter;
    }
  }
  std::erase(entries, "");
  Variables values;
  settings.exports = Export::named;
  for (const std::string& entry : entries) {
    const std::string name = entry.substr(0, entry.find('='));
    if (!is_variable_name(name)) throw InputError(fmt::format("'{}' cannot name a variable", one_line(name)));
    if (name != entry) {
      values.emplace_back(name, entry.substr(name.size() + 1));
    } else if (in_lower_case(name) == "all") {
      settings.exports = Export::all;
    } else if (in_lower_case(name) == "nil") {
      settings.exports = Export::nothing;
    } else if (in_lower_case(name) != "none") {
      settings.exported_names.push_back(name);
    }
  }
  return values;
}

void read_job_options(const Directives& directives, const std::string& source, BatchScript& script,
                      BatchSettings& settings) {
  std::vector<std::string> job_only;
  for (const auto& [name, given] : directives.all()) {
    if (sbatch::find_option(name)->in_script != sbatch::InScript::own_job || name == "partition") continue;
    job_only.push_back("--" + name);
    // A task's job stays on the cluster of its run.
    if (!name.starts_with("cluster"))
      settings.job_flags.push_back("--" + name + (given.value.empty() ? "" : "=" + given.value));
  }
  settings.partitions = split(directives.text("partition"), ',');
  if (job_only.empty()) return;
  script.allocation_warnings.push_back(
      fmt::format("{}: only --dag-mode=jobs honours its {}; otherwise the workflow's own sbatch flags hold",
                  source, fmt::join(job_only, ", ")));
}

}  // namespace

BatchScript::BatchScript(const std::string& original, const std::string& source,
                         const std::filesystem::path& folder, const Variables& macros) {
  const std::string filled = fill_macros(original, macros);
  const std::string_view bytes = filled;
  // The interpreter reads the file itself, so it must be as sbatch would have it.
  if (InputText(bytes, source).view().data() != bytes.data())
    throw FileError(source, 1, "it starts with a byte-order mark; save it as UTF-8 without one");
  if (bytes.find('\0') != std::string_view::npos)
    throw FileError(source, 1, "it holds a NUL character, which sbatch refuses too");
  if (!bytes.starts_with("#!"))
    throw FileError(source, 1, "a batch script must start with a line such as #!/bin/bash");
  const std::string_view first_line = bytes.substr(0, bytes.find('\n'));
  if (const std::size_t first = bytes.find("\r\n");
      first != std::string_view::npos || first_line.ends_with('\r'))
    throw FileError(source, static_cast<int>(std::ranges::count(bytes.substr(0, first), '\n')) + 1,
                    "it has Windows line ends, which a shell cannot run; convert it with dos2unix");
  interpreter = interpreter_of(bytes);
  if (interpreter.empty()) throw FileError(source, 1, "#! must name a program, such as /bin/bash");

  const Directives directives(bytes, source);
  BatchSettings read{
      .text = std::make_shared<const std::string>(original),
      .path = (folder / source).lexically_normal(),
      .path_in_command = (source.starts_with('/') ? "" : "\"$WEFT_FOLDER\"/") + shell_quote(source),
      .macros = filled == original ? Variables() : macros,
      .job_name = directives.text("job-name"),
      .output = directives.text("output"),
      .errors = directives.text("error"),
      .input = directives.text("input"),
      .appends = directives.text("open-mode") == "append"};
  Requests requests = read_requests(directives);
  resources = std::move(requests.resources);
  const JobShape& shape = read.shape = requests.shape;
  nodes = shape.fewest_nodes;
  needs = shape.needs_on(nodes);
  read.ranks = shape.ranks;
  read.cores_per_rank = std::max(shape.cores_per_rank, 1);
  if (shape.cores_per_rank == 0 && shape.cores_per_gpu > 0)
    read.cores_per_rank = needs.cores / shape.ranks_per_node(nodes);
  read.time_warning = directives.parse("signal", parse_time_warning).value_or(Checkpoint{});
  env = directives.parse("export", [&](const std::string& text) { return read_export(text, read); })
            .value_or(Variables());
  constraint = directives.parse("constraint", Constraint::parse).value_or(Constraint{});
  time_limit = directives.parse("time", parse_time_limit).value_or(std::nullopt);
  dir = directives.text("chdir");
  directives.parse("array", [&](const std::string& text) {
    read_array(text, read);
    return true;
  });
  read_job_options(directives, source, *this, read);
  if (const auto line = directives.stray_line())
    warnings.emplace_back(
        FileError(source, *line,
                  "like sbatch, weft ignores an #SBATCH line that is indented or follows a command")
            .what());
  settings = std::make_shared<BatchSettings>(std::move(read));
}

void BatchScript::apply_to(Step& step) const {
  step.needs = needs;
  step.nodes = nodes;
  step.constraint = constraint;
  step.timeout = time_limit;
  step.batch = settings;
  for (const auto& variable : env) {
    if (std::ranges::count(step.env, variable.first, &Variables::value_type::first) == 0)
      step.env.push_back(variable);
  }
}

void BatchScript::add_warnings_to(Workflow& workflow) const {
  std::ranges::copy(warnings, std::back_inserter(workflow.warnings));
  std::ranges::copy(allocation_warnings, std::back_inserter(workflow.allocation_warnings));
}

std::string BatchScript::command() const {
  std::string command;
  for (const std::string& word : interpreter) command += shell_quote(word) + " ";
  return command + settings->path_in_command;
}

Variables array_variables(const BatchSettings& settings) {
  const std::vector<std::string>& indices = settings.indices;
  if (indices.empty()) return {};
  const int stride = indices.size() > 1 ? std::stoi(indices[1]) - std::stoi(indices[0]) : 1;
  const bool is_even = std::stoi(indices.back()) ==
                       std::stoi(indices.front()) + (std::int64_t{stride} * (std::ssize(indices) - 1));
  return {{"SLURM_ARRAY_TASK_COUNT", std::to_string(indices.size())},
          {"SLURM_ARRAY_TASK_MIN", indices.front()},
          {"SLURM_ARRAY_TASK_MAX", indices.back()},
          {"SLURM_ARRAY_TASK_STEP", std::to_string(is_even ? stride : 1)}};
}

}  // namespace weft::formats
