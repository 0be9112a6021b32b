#include "formats/batch/batch_script.hpp"

#include <algorithm>
#include <array>
#include <map>

#include <fmt/format.h>

#include "base/limits.hpp"
#include "base/text.hpp"
#include "formats/batch/array_and_export.hpp"
#include "formats/batch/interpreter.hpp"
#include "formats/batch/requests.hpp"
#include "formats/syntax/input_text.hpp"
#include "formats/syntax/signal_values.hpp"
#include "formats/syntax/slurm_values.hpp"
#include "formats/workflow/variables.hpp"
#include "slurm/syntax/command_line.hpp"
#include "slurm/syntax/known_options.hpp"
#include "weft/base/input_error.hpp"

namespace weft::formats {
namespace {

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

  take(Directives(bytes, source), source,
       {.text = std::make_shared<const std::string>(original),
        .path = (folder / source).lexically_normal(),
        .path_in_command = (source.starts_with('/') ? "" : "\"$WEFT_FOLDER\"/") + shell_quote(source),
        .macros = filled == original ? Variables() : macros});
}

BatchScript BatchScript::with_flags(const std::vector<std::string>& flags) {
  const std::string source = "sbatch";
  Directives directives("", source);
  for (const auto& [name, value] : sbatch::CommandLine(flags).options) directives.set(name, value);
  BatchScript script;
  script.take(directives, source, {.text = std::make_shared<const std::string>()});
  return script;
}

void BatchScript::take(const Directives& directives, const std::string& source, BatchSettings read) {
  read.job_name = directives.text("job-name");
  read.output = directives.text("output");
  read.errors = directives.text("error");
  read.input = directives.text("input");
  read.appends = directives.text("open-mode") == "append";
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

}  // namespace weft::formats
