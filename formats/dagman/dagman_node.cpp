#include "formats/dagman/dagman_node.hpp"

#include <algorithm>
#include <ranges>

#include <fmt/format.h>

#include "base/text.hpp"
#include "formats/syntax/input_text.hpp"
#include "formats/workflow/variables.hpp"
#include "weft/base/input_error.hpp"
#include "weft/formats/formats.hpp"

namespace weft::formats {
namespace {

constexpr std::string_view kRetryNumber = "$((WEFT_ATTEMPT - 1))";

std::string script_line(const DagNode& node, const std::vector<std::string>& words) {
  const std::map<std::string, std::string> special{{"$job", shell_quote(node.name)},
                                                   {"$node", shell_quote(node.name)},
                                                   {"$retry", std::string(kRetryNumber)},
                                                   {"$max_retries", std::to_string(node.retries)},
                                                   {"$return", "$weft_status"},
                                                   {"$pre_script_return", node.pre.empty() ? "-1" : "0"},
                                                   {"$jobid", "${SLURM_JOB_ID:-0}.0"},
                                                   {"$dag_status", "${DAG_STATUS:-0}"},
                                                   {"$failed_count", "${FAILED_COUNT:-0}"}};
  std::string line = shell_quote((std::filesystem::path(".") / words.front()).native());
  for (const std::string& word : std::span(words).subspan(1)) {
    const auto meaning = special.find(in_lower_case(word));
    line += " " + (meaning == special.end() ? shell_quote(word) : meaning->second);
  }
  return line;
}

/// Joins PRE, the job and POST into one command, so that a retry repeats them all.
std::string with_scripts(const DagNode& node, const std::string& job) {
  if (node.pre.empty() && node.post.empty()) return job;
  std::string command = "weft_status=0\n";
  if (!node.pre.empty()) {
    command += script_line(node, node.pre) + " || weft_status=$?\n";
    if (node.pre_skip) command += fmt::format("[ $weft_status != {} ] || exit 0\n", *node.pre_skip);
    command += "[ $weft_status = 0 ] || exit $weft_status\n";
  }
  if (node.post.empty()) return command + job;
  return fmt::format("{}(\n{}\n) || weft_status=$?\nexec {}", command, job, script_line(node, node.post));
}

/// Applies the script's folder, streams and time limit in the command, because they must not affect PRE and
/// POST.
std::string between_scripts(const BatchScript& script, const std::string& command, Step& step) {
  BatchSettings settings = *script.settings;
  settings.is_wrapped = true;
  settings.wrapped_time_limit = std::exchange(step.timeout, std::nullopt);
  std::string line = script.dir.empty() ? "" : "cd " + shell_quote(script.dir) + " || exit\n";
  line += "exec ";
  if (script.time_limit)
    line += fmt::format("timeout --foreground --kill-after=3 {} ", script.time_limit->count());
  line += command;
  const std::string_view arrow = settings.appends ? ">>" : ">";
  if (!settings.input.empty()) line += R"( <"$WEFT_STDIN")";
  if (!settings.output.empty()) line += fmt::format(R"( {}"$WEFT_STDOUT" 2>&1)", arrow);
  if (!settings.errors.empty() && settings.errors != settings.output)
    line += fmt::format(R"( 2{}"$WEFT_STDERR")", arrow);
  step.batch = std::make_shared<BatchSettings>(std::move(settings));
  return line;
}

Macros macros_for(const std::vector<DagNode>& nodes, TaskId id, const Graph& graph) {
  const DagNode& node = nodes[index_of(id)];
  Macros macros;
  std::vector<std::string_view> parents;
  for (const Edge& edge : graph.parents(id)) parents.emplace_back(nodes[index_of(edge.parent)].name);
  macros.define("+DAGParentNodeNames", fmt::to_string(fmt::join(parents, ",")));
  macros.define("DAG_PARENT_NAMES", "$(+DAGParentNodeNames)");
  for (const char* name : {"JOB", "NODE_NAME", "DAG_NODE_NAME", "+DAGNodeName"})
    macros.define(name, node.name);
  for (const char* name : {"Cluster", "ClusterId"}) macros.define(name, std::to_string(index_of(id) + 1));
  macros.define("DOLLAR", Macros::for_shell("'$'"));
  macros.define("RETRY", Macros::for_shell(kRetryNumber));
  macros.define("DAG_STATUS", Macros::for_shell("${DAG_STATUS:-0}"));
  macros.define("FAILED_COUNT", Macros::for_shell("${FAILED_COUNT:-0}"));
  // A variable may use the macro that it replaces, as in job="$(JOB)".
  for (const auto& [name, value] : node.variables)
    macros.define(name, macros.has(name) ? macros.expand(value) : value);
  return macros;
}

/// Adds the node's variables to the step, and returns `export` lines for those whose values only the attempt
/// knows.
std::string export_variables(const DagNode& node, const Macros& macros, Step& step) {
  std::string lines;
  for (const std::string& name : std::views::keys(node.variables)) {
    if (!is_variable_name(name)) continue;
    std::string value = macros.expand("$(" + name + ")");
    if (Macros::is_plain(value)) {
      step.env.emplace_back(name, std::move(value));
    } else {
      lines += fmt::format("export {}={}\n", name, Macros::as_shell_word(value));
    }
  }
  return lines;
}

}  // namespace

/// A missing file is only a warning, because an earlier node may yet write it.
void DagTasks::warn_if_missing(const DagNode& node, const std::filesystem::path& file) {
  constexpr std::size_t kMostWarnings = 20;
  const std::string path = (node.dir / file).lexically_normal();
  if (std::error_code missing;
      !looked_for_.insert(path).second || std::filesystem::exists(folder_ / path, missing))
    return;
  if (workflow_->warnings.size() < kMostWarnings)
    workflow_->warnings.emplace_back(
        FileError(workflow_->source, node.line,
                  fmt::format("node '{}' needs '{}', which does not exist yet", node.name, one_line(path)))
            .what());
}

const DagTasks::NodeFile& DagTasks::file_of(const DagNode& node) {
  const std::string path = (node.dir / node.file).lexically_normal();
  const auto [entry, is_new] = files_.try_emplace(path);
  NodeFile& file = entry->second;
  if (!is_new) return file;
  // The file is made an input, so that it is reported if it is missing, and its task runs again if it
  // changes.
  file.id = workflow_->files.add({.path = path, .line = node.line});
  if (std::error_code missing; !std::filesystem::exists(folder_ / path, missing)) return file;
  const std::string bytes = read_input(folder_ / path);
  const InputText text(bytes, path);
  if (text.view().find('\0') != std::string_view::npos)
    throw FileError(
        path, 1, "this is not text; a node's file is a batch script or a submit file that names the program");
  if (text.view().starts_with("#!") || text.view().find("#SBATCH") != std::string_view::npos) {
    const BatchScript& script = file.content.emplace<BatchScript>(bytes, path);
    if (!script.settings->indices.empty())
      throw FileError(path, 1,
                      "--array is not supported in a DAGMan node; give each index a JOB, or use weft's YAML");
    script.add_warnings_to(*workflow_);
  } else {
    const SubmitFile& submit = file.content.emplace<SubmitFile>(text.view(), path);
    if (!submit.warning().empty()) workflow_->warnings.push_back(submit.warning());
  }
  return file;
}

std::string DagTasks::job_command(const std::vector<DagNode>& nodes, TaskId id, Step& step, Task& task) try {
  const DagNode& node = nodes[index_of(id)];
  for (const std::vector<std::string>* words : {&node.pre, &node.post}) {
    if (!words->empty()) warn_if_missing(node, words->front());
  }
  if (node.is_noop) return "true";
  if (node.is_subdag) warn_if_missing(node, node.file);
  if (node.is_subdag)
    return R"(exec "$WEFT_PROGRAM" run --agents 1 --cores "$WEFT_CORES" -- )" +
           shell_quote(node.file.native());
  const NodeFile& file = file_of(node);
  task.inputs.push_back(file.id);
  const Macros macros = macros_for(nodes, id, workflow_->graph);
  const std::string exports = export_variables(node, macros, step);
  if (const auto* submit = std::get_if<SubmitFile>(&file.content)) {
    const auto [command, program] = submit->command_for(macros, step);
    if (Macros::is_plain(program)) warn_if_missing(node, program);
    return exports + command;
  }
  const auto* script = std::get_if<BatchScript>(&file.content);
  if (script == nullptr) return "false";
  script->apply_to(step);
  const std::string command = script->command_for(workflow_->files[file.id].path);
  if (!node.pre.empty() || !node.post.empty()) return exports + between_scripts(*script, command, step);
  if (!script->dir.empty()) task.dir = node.dir / script->dir;
  return exports + "exec " + command;
} catch (const FileError&) {
  throw;
} catch (const InputError& mistake) {
  throw FileError(workflow_->source, step.line, fmt::format("node '{}': {}", step.name, mistake.what()));
}

void DagTasks::add(const std::vector<DagNode>& nodes) {
  for (const TaskId id : IdRange<TaskId>(nodes.size())) {
    const DagNode& node = nodes[index_of(id)];
    Step step{.name = node.name, .line = node.line, .retries = node.retries};
    Task task{.name = node.name, .dir = node.dir};
    step.command = node.is_done ? "true" : with_scripts(node, job_command(nodes, id, step, task));
    if (node.is_done || (node.is_noop && node.pre.empty() && node.post.empty()))
      step.estimate.at_unit_speed = Seconds{0};
    step.unusual_rules = std::make_shared<Rules>(node.rules);
    task.step = workflow_->steps.add(std::move(step));
    workflow_->tasks.add(std::move(task));
  }
}

}  // namespace weft::formats
