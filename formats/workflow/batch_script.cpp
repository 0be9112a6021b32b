#include "formats/workflow/batch_script.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "base/limits.hpp"
#include "base/suggest.hpp"
#include "formats/syntax/input_text.hpp"
#include "formats/syntax/slurm_values.hpp"
#include "formats/syntax/words.hpp"
#include "slurm/syntax/command_line.hpp"
#include "weft/base/input_error.hpp"

namespace weft::formats {
namespace {

bool is_listed(std::string_view names, const std::string& name) {
  return names.find(" " + name + " ") != std::string_view::npos;
}

constexpr std::string_view kHonoured =
    " array chdir constraint cpus-per-gpu cpus-per-task error gpus gpus-per-node gpus-per-task gres input"
    " job-name mem mem-per-cpu mem-per-gpu mincpus nodes ntasks ntasks-per-node open-mode output time ";
/// These only change what sbatch prints, or what it does about its own job.
constexpr std::string_view kIrrelevant =
    " ignore-pbs no-kill no-requeue parsable quiet requeue verbose wait ";
constexpr std::string_view kOnlyForOwnJob =
    " account acctg-freq comment contiguous core-spec cores-per-socket cpu-freq distribution exclude "
    "exclusive"
    " extra-node-info gpu-bind gpu-freq gres-flags hint licenses mail-type mail-user mem-bind network nice"
    " nodelist ntasks-per-core ntasks-per-socket oversubscribe partition prefer profile propagate qos"
    " reservation sockets-per-node switches threads-per-core tmp wckey ";
constexpr std::string_view kIgnored = " deadline export get-user-env kill-on-invalid-dep signal time-min ";

/// The #SBATCH lines of one script. If two set the same option, the later one wins.
class Directives {
 public:
  Directives(std::string_view text, const std::string& source) : source_(&source) {
    constexpr std::string_view kMark = "#SBATCH";
    bool is_past_header = false;
    for_each_line(text, [&](std::string_view line, int number) {
      is_past_header |= !line.empty() && !line.starts_with('#');
      if (!is_past_header && (line.starts_with("#PBS ") || line.starts_with("#BSUB ")))
        foreign_line = foreign_line.value_or(number);
      if (!line.starts_with(kMark)) return true;
      // As in sbatch, an indented line is a comment.
      const bool is_indented = line.data() != text.data() && line.data()[-1] != '\n';
      if (is_past_header || is_indented) {
        stray_line = stray_line.value_or(number);
      } else {
        add(line.substr(kMark.size()), number);
      }
      return true;
    });
  }

  struct Given {
    std::string value;
    int line = 0;
  };

  template <class Parse>
  auto parse(const std::string& name, Parse parser) const -> std::optional<decltype(parser(std::string()))> {
    const auto given = all.find(name);
    if (given == all.end()) return std::nullopt;
    try {
      return parser(given->second.value);
    } catch (const InputError& mistake) {
      throw FileError(*source_, given->second.line, fmt::format("--{}: {}", name, mistake.what()));
    }
  }
  std::string text(const std::string& name) const { return all.contains(name) ? all.at(name).value : ""; }

  std::map<std::string, Given> all;
  std::optional<int> stray_line;
  std::optional<int> foreign_line;

 private:
  void add(std::string_view words, int line) try {
    const sbatch::CommandLine options(quoted_words(words, "\"'"));
    if (options.script == "hetjob" || options.script == "packjob")
      throw InputError("weft cannot honour hetjob; make each part a task");
    if (options.script)
      throw InputError(fmt::format("'{}' is not an option of sbatch", one_line(*options.script)));
    for (const auto& [name, value] : options.options) {
      require_known(name);
      all[name] = {value, line};
    }
  } catch (const InputError& mistake) {
    throw FileError(*source_, line, mistake.what());
  }

  static void require_known(const std::string& name) {
    const std::string known = fmt::format("{}{}{}{}", kHonoured, kIrrelevant, kOnlyForOwnJob, kIgnored);
    if (is_listed(known, name)) return;
    const std::vector<std::string> names = split(known, ' ');
    throw InputError(fmt::format("weft cannot honour {}{}{}", name.size() == 1 ? "-" : "--", one_line(name),
                                 name == "dependency" ? "; say what it waits for in the workflow"
                                                      : suggestion(name, {names.begin(), names.end()})));
  }

  const std::string* source_;
};

int divided_up(int total, int parts) { return (total + parts - 1) / parts; }

int product_within_limit(std::int64_t a, int b) {
  return static_cast<int>(std::min<std::int64_t>(a * b, limits::kCores));
}

/// Reads `2` or `a100:2`.
int parse_gpus(const std::string& text) {
  return parse_count(text.substr(text.rfind(':') + 1), 0, limits::kCores);
}

int parse_gres(const std::string& text) {
  for (const std::string& resource : split(text, ',')) {
    if (resource != "gpu" && resource != "none" && !resource.starts_with("gpu:"))
      throw InputError(fmt::format("weft hands out GPUs, but not '{}'", resource));
  }
  return count_gpus(text);
}

/// Every node is asked for what the node with the most ranks needs.
void read_needs(const Directives& directives, BatchScript& script, BatchSettings& settings) {
  const auto ranks = directives.parse("ntasks", parse_positive);
  const auto stated_per_node = directives.parse("ntasks-per-node", parse_positive);
  const auto nodes = directives.parse("nodes", parse_node_range);
  script.nodes = ranks && stated_per_node ? divided_up(*ranks, *stated_per_node) : 1;
  if (nodes) script.nodes = std::min(std::max(script.nodes, nodes->first), ranks.value_or(limits::kCores));
  settings.ranks = ranks.value_or(product_within_limit(script.nodes, stated_per_node.value_or(1)));
  const int per_node = divided_up(settings.ranks, script.nodes);

  Resources& needs = script.needs;
  needs.gpus =
      std::max({directives.parse("gres", parse_gres).value_or(0),
                directives.parse("gpus-per-node", parse_gpus).value_or(0),
                divided_up(directives.parse("gpus", parse_gpus).value_or(0), script.nodes),
                product_within_limit(directives.parse("gpus-per-task", parse_gpus).value_or(0), per_node)});
  const int for_gpus =
      product_within_limit(directives.parse("cpus-per-gpu", parse_positive).value_or(0), needs.gpus);
  settings.cores_per_rank =
      directives.parse("cpus-per-task", parse_positive).value_or(std::max(for_gpus / per_node, 1));
  needs.cores = std::max({product_within_limit(per_node, settings.cores_per_rank), for_gpus,
                          directives.parse("mincpus", parse_positive).value_or(1)});
  for (const auto& [name, count] :
       {std::pair("mem", 1), {"mem-per-cpu", needs.cores}, {"mem-per-gpu", needs.gpus}}) {
    const auto each = static_cast<double>(directives.parse(name, parse_slurm_memory).value_or(Bytes{}).count);
    needs.memory = std::max(needs.memory, Bytes{std::llround(std::min(each * count, limits::kLargestSize))});
  }
}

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

void read_other_options(const Directives& directives, const std::string& source, BatchScript& script,
                        BatchSettings& settings) {
  std::vector<std::string> job_only;
  for (const auto& [name, given] : directives.all) {
    const auto warn = [&, line = given.line](const std::string& what) {
      script.warnings.emplace_back(FileError(source, line, what).what());
    };
    if (is_listed(kOnlyForOwnJob, name)) job_only.push_back("--" + name);
    if (is_listed(kOnlyForOwnJob, name) && name != "partition" && name != "comment")
      settings.job_flags.push_back("--" + name + (given.value.empty() ? "" : "=" + given.value));
    if (is_listed(kIgnored, name) && given.value != "ALL") warn("--" + name + " is not honoured");
    if (name == "mem" && script.needs.memory.count == 0)
      warn("--mem=0 is not honoured; name the memory that it needs");
    const bool names_type = (name == "gres" || name.starts_with("gpus")) &&
                            given.value.find_first_not_of("gpu:0123456789") != std::string::npos &&
                            given.value != "none";
    if (names_type)
      warn("the type of GPU in --" + name + " is not honoured; choose such nodes with --constraint");
  }
  settings.partitions = split(directives.text("partition"), ',');
  if (!job_only.empty()) {
    script.allocation_warnings.push_back(fmt::format(
        "{}: only --dag-mode=jobs honours its {}; in one allocation, the workflow's own sbatch flags hold",
        source, fmt::join(job_only, ", ")));
  }
  if (directives.foreign_line && !directives.all.contains("ignore-pbs"))
    script.warnings.emplace_back(FileError(source, *directives.foreign_line,
                                           "#PBS and #BSUB lines are not honoured; write them as #SBATCH")
                                     .what());
  if (directives.stray_line) {
    script.warnings.emplace_back(
        FileError(source, *directives.stray_line,
                  "like sbatch, weft ignores an #SBATCH line that is indented or follows a command")
            .what());
  }
}

}  // namespace

BatchScript::BatchScript(std::string_view bytes, const std::string& source) {
  // The interpreter reads the file itself, so it must be as sbatch would have it.
  if (InputText(bytes, source).view().data() != bytes.data())
    throw FileError(source, 1, "it starts with a byte-order mark; save it as UTF-8 without one");
  if (!bytes.starts_with("#!"))
    throw FileError(source, 1, "a batch script must start with a line such as #!/bin/bash");
  const std::string_view first_line = bytes.substr(0, bytes.find('\n'));
  if (const std::size_t first = bytes.find("\r\n");
      first != std::string_view::npos || first_line.ends_with('\r'))
    throw FileError(source, static_cast<int>(std::ranges::count(bytes.substr(0, first), '\n')) + 1,
                    "it has Windows line ends, which a shell cannot run; convert it with dos2unix");
  const std::string_view program = trimmed(first_line.substr(2));
  const std::size_t space = std::min(program.find_first_of(" \t"), program.size());
  if (program.empty()) throw FileError(source, 1, "#! must name a program, such as /bin/bash");
  interpreter.emplace_back(program.substr(0, space));
  if (space < program.size()) interpreter.emplace_back(trimmed(program.substr(space)));

  const Directives directives(bytes, source);
  BatchSettings read{.job_name = directives.text("job-name"),
                     .output = directives.text("output"),
                     .errors = directives.text("error"),
                     .input = directives.text("input"),
                     .appends = directives.text("open-mode") == "append"};
  read_needs(directives, *this, read);
  constraint = directives.parse("constraint", Constraint::parse).value_or(Constraint{});
  time_limit = directives.parse("time", parse_time_limit).value_or(std::nullopt);
  dir = directives.text("chdir");
  directives.parse("array", [&](const std::string& text) {
    read_array(text, read);
    return true;
  });
  read_other_options(directives, source, *this, read);
  settings = std::make_shared<BatchSettings>(std::move(read));
}

void BatchScript::apply_to(Step& step) const {
  step.needs = needs;
  step.nodes = nodes;
  step.constraint = constraint;
  step.timeout = time_limit;
  step.batch = settings;
}

void BatchScript::add_warnings_to(Workflow& workflow) const {
  std::ranges::copy(warnings, std::back_inserter(workflow.warnings));
  std::ranges::copy(allocation_warnings, std::back_inserter(workflow.allocation_warnings));
}

std::string BatchScript::command_for(const std::filesystem::path& path) const {
  std::string command;
  for (const std::string& word : interpreter) command += shell_quote(word) + " ";
  return command + (path.is_absolute() ? "" : "\"$WEFT_FOLDER\"/") + shell_quote(path.native());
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
