#include "formats/dagman/node_jobs.hpp"

#include <ranges>

#include <fmt/ranges.h>

#include "base/limits.hpp"
#include "base/paths.hpp"
#include "base/text.hpp"
#include "formats/dagman/submit_commands.hpp"
#include "formats/dagman/submit_job.hpp"
#include "formats/dagman/submit_policy.hpp"
#include "formats/workflow/variables.hpp"

namespace weft::formats {

namespace {

constexpr std::string_view kNoteFolder = "weft_dir=$PWD\n";
/// The coordinator sets the first, which a resume resets. The second is for a DAG that was converted to YAML.
constexpr const char* kRetryOfTask = "${WEFT_RETRY-$((WEFT_ATTEMPT - 1))}";

/// Gives the shell's word for $RETRY.
std::string retry_number(const DagNode& node, std::optional<int> earlier_tries) {
  const int tries = node.retries + 1;
  if (earlier_tries || tries == 1) return std::to_string(earlier_tries.value_or(0) % tries);
  return node.outer_retries == 0 ? kRetryOfTask : fmt::format("$(({} % {}))", kRetryOfTask, tries);
}

Macros macros_for(const Dag& dag, TaskId id, const std::string& retry) {
  const DagNode& node = dag.nodes[index_of(id)];
  Macros macros;
  std::vector<std::string_view> parents;
  for (const Edge& edge : dag.graph.parents(id)) parents.emplace_back(dag.nodes[index_of(edge.parent)].name);
  macros.define("+DAGParentNodeNames", fmt::to_string(fmt::join(parents, ",")));
  macros.define("DAG_PARENT_NAMES", "$(+DAGParentNodeNames)");
  for (const char* name : {"JOB", "NODE_NAME", "DAG_NODE_NAME", "+DAGNodeName"})
    macros.define(name, node.name);
  for (const char* name : {"Cluster", "ClusterId"}) macros.define(name, Macros::for_shell(kCluster));
  macros.define("DOLLAR", Macros::for_shell("'$'"));
  for (const auto& [name, format] :
       {std::pair("YEAR", "%Y"), {"MONTH", "%m"}, {"DAY", "%d"}, {"SUBMIT_TIME", "%s"}})
    macros.define(name, Macros::for_shell(fmt::format("$(date +{})", format)));
  macros.define("SUBMIT_FILE", node.file);
  macros.define("DAGManJobId", Macros::for_shell("${SLURM_JOB_ID:-0}"));
  macros.define("RETRY", Macros::for_shell(retry));
  macros.define("DAG_STATUS", Macros::for_shell("${DAG_STATUS:-0}"));
  macros.define("FAILED_COUNT", Macros::for_shell("${FAILED_COUNT:-0}"));
  for (const auto& [name, value] : node.prepended) define_command(macros, name, value);
  return macros;
}

Variables variables_of(const DagNode& node, SubmitFile::Context context) {
  for (const auto& [name, value] : context.appended) context.macros.define(name, value);
  Variables all;
  for (const Variables* variables : {&node.prepended, &node.appended}) {
    for (const std::string& name : std::views::keys(*variables)) {
      if (std::ranges::count(all, name, &Variables::value_type::first) == 0)
        all.emplace_back(name, context.macros.value(name));
    }
  }
  return all;
}

/// Adds the variables to the step, and returns `export` lines for those whose values only the attempt knows.
std::string export_variables(const Variables& variables, Step& step) {
  std::string lines;
  for (const auto& [name, value] : variables) {
    // These would replace what every job needs. They still serve as macros.
    if (!is_variable_name(name) || name == "PATH" || name == "HOME") continue;
    if (Macros::is_plain(value)) {
      step.env.emplace_back(name, value);
    } else {
      lines += fmt::format("export {}={}\n", name, Macros::as_shell_word(value));
    }
  }
  return lines;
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

/// An agent gives matches relative to the outermost workflow's folder.
ExpansionInput relative_to_node(const ExpansionInput& read, const std::vector<Source>& sources,
                                const Origin& origin) {
  ExpansionInput own(read.begin() + 1, read.end());
  for (std::size_t index = 0; index < own.size(); ++index) {
    if (sources[index].kind != Source::Kind::glob || sources[index].path.starts_with('/')) continue;
    for (const std::string& match : split(std::exchange(own[index], {}), '\0'))
      own[index] += (origin.root / match).lexically_relative(origin.folder).native() + '\0';
  }
  return own;
}

Workflow tasks_for_jobs(const SubmitFile& submit, const SubmitFile::Context& context,
                        const ExpansionInput& items, const Step& model, const Origin& origin) {
  Workflow jobs{.source = origin.source};
  submit.for_each_job(context, items, origin.folder, [&](const Macros& macros) {
    Step step = model;
    SubmitPolicy(macros, origin.resource_limits).apply_to(step);
    const SubmitJob job(macros, origin.folder, false);
    step.command = fmt::format("{}{}{}", std::get<std::string>(model.command), kNoteFolder, job.command);
    step.needs = job.needs;
    jobs.text_bytes += std::get<std::string>(step.command).size();
    if (jobs.text_bytes > limits::kTextBytes) throw InputError("its jobs are " + limits::past_text());
    const std::string process = std::to_string(jobs.tasks.size());
    // The variable tells the jobs apart in the record of results.
    jobs.tasks.add({.name = process,
                    .step = jobs.steps.add(std::move(step)),
                    .variables = {{"CONDOR_PROCESS", process}}});
  });
  jobs.graph = Graph(jobs.tasks.size(), Wiring{}, 0);
  return jobs;
}

}  // namespace

NodeJobs::NodeJobs(const Dag& dag, TaskId id, const Origin& origin, std::optional<int> earlier_tries)
    : node_(&dag.nodes[index_of(id)]),
      concurrency_limits_(&dag.concurrency_limits),
      origin_(&origin),
      retry_(retry_number(*node_, earlier_tries)),
      context_{macros_for(dag, id, retry_), node_->appended},
      scripts_(*node_, origin.folder / node_->dir, retry_) {}

bool NodeJobs::fits_one_task(const SubmitFile& submit) const {
  bool fits = submit.is_one_job(context_);
  // What is refused is found here, before the run, unless it may depend on items.
  submit.for_each_queue(context_, [&](const QueueStatement& queue, const Macros& macros) {
    if (queue.has_items()) return refuse_unsupported_commands(macros);
    const SubmitPolicy policy(macros, *concurrency_limits_);
    if ((policy.retries > 0 || policy.timeout) && node_->has_script()) fits = false;
    if (policy.retries > 0 && (node_->all_retries() > 0 || node_->rules.final_status)) fits = false;
  });
  return fits;
}

std::string NodeJobs::submit_command(const SubmitFile& submit, NodeFiles& files, Step& step) const {
  std::string command(kNoteFolder);
  submit.for_each_job(context_, {}, {}, [&](const Macros& macros) {
    SubmitPolicy(macros, *concurrency_limits_).apply_to(step);
    const SubmitJob job(macros, origin_->folder / node_->dir, node_->post.exists());
    if (Macros::is_plain(job.executable)) files.warn_if_missing(*node_, job.executable);
    step.needs = most_of(step.needs, job.needs);
    command += job.command;
  });
  return command;
}

std::string NodeJobs::script_command(const NodeFiles::Content& file, NodeFiles& files, Step& step,
                                     Task& task) const {
  const Variables variables = variables_of(*node_, context_);
  for (const auto& [name, value] : variables) {
    if (!Macros::is_plain(value) && file.script.value_or("").find("$(" + name + ")") != std::string::npos)
      throw InputError(fmt::format("the value of $({0}) is known only when the node runs; write ${0} in {1}",
                                   name, file.path));
  }
  const BatchScript& script = files.script_of(file, variables);
  script.apply_to(step);
  Rules rules = step.rules();
  rules.resources = script.resources;
  step.unusual_rules = std::make_shared<Rules>(std::move(rules));
  if (node_->post.exists())
    return between_scripts(script, fmt::format("{}{} run {}", kDagJob, kSignalWords, script.command()), step);
  if (node_->pre.exists()) return between_scripts(script, script.command(), step);
  if (!script.dir.empty()) task.dir = node_->dir / script.dir;
  return "exec " + script.command();
}

void NodeJobs::put_in_one_task(NodeFiles& files, Step& step, Task& task) const {
  std::string job = "true";
  if (!node_->is_noop) {
    const NodeFiles::Content& file = files.of(*node_);
    if (file.id) task.inputs.push_back(*file.id);
    job = export_variables(variables_of(*node_, context_), step);
    if (file.submit) job += submit_command(*file.submit, files, step);
    if (!file.submit) job += file.script ? script_command(file, files, step, task) : "false";
  }
  step.command = scripts_.around(job);
}

DeferredExpansion NodeJobs::expansion(const NodeFiles::Content& file, const Step& model) const {
  Step job = model;
  job.command = export_variables(variables_of(*node_, context_), job);
  const std::vector<Source> sources = file.submit->sources(context_);
  Origin origin = *origin_;
  origin.resource_limits = *concurrency_limits_;
  // A PRE script may have rewritten the submit file.
  origin.read_part = [description = node_->description, context = context_, job, sources](
                         const std::shared_ptr<const Origin>& own, const ExpansionInput& read) {
    const auto submit =
        description ? description : std::make_shared<const SubmitFile>(*own->text, own->source);
    if (submit->sources(context) != sources)
      throw FileError(own->source, 1,
                      "its queue line names other files than when the run began; resume the run");
    return tasks_for_jobs(*submit, context, relative_to_node(read, sources, *own), job, *own);
  };
  const std::string dag_file = origin_->depth == 0 ? std::filesystem::path(origin_->source).filename()
                                                   : origin_->root / origin_->source;
  DeferredExpansion expansion{{{Source::Kind::workflow, node_->description ? dag_file : file.path}},
                              std::make_shared<const Origin>(std::move(origin))};
  for (const Source& source : sources)
    expansion.sources.push_back({source.kind, path_in(node_->dir.native(), source.path)});
  return expansion;
}

}  // namespace weft::formats
