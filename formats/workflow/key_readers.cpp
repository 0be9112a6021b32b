#include "formats/workflow/key_readers.hpp"

#include <algorithm>
#include <csignal>
#include <cstring>
#include <functional>
#include <regex>

#include <fmt/core.h>

#include "base/limits.hpp"
#include "base/suggest.hpp"
#include "base/text.hpp"
#include "formats/batch/array_and_export.hpp"
#include "formats/syntax/signal_values.hpp"
#include "formats/syntax/slurm_values.hpp"
#include "formats/workflow/section_keys.hpp"
#include "formats/workflow/variables.hpp"

namespace weft::formats {
namespace {

/// The value must be one of the two words, in any letter case.
bool is_first_of(const YamlValue& value, std::string_view first, std::string_view second) {
  const std::string word = in_lower_case(value.text());
  if (word != first && word != second)
    throw value.error(
        fmt::format("{}: '{}' is neither {} nor {}", value.label(), value.text(), first, second));
  return word == first;
}

Setup read_setup(const YamlValue& value) {
  if (!value.is_map()) return {.script = read_shell_command(value, "setup")};
  Setup setup;
  SectionKeys::of(Section::setup).read(value, setup);
  return setup;
}

/// The value is either the name of a set-up or a set-up of its own.
Setup find_setup(const YamlValue& value, const NamedSetups& setups) {
  const bool is_text = !value.is_map() && !value.is_list();
  if (is_text && setups.contains(value.text())) return setups.at(value.text());
  const bool is_name =
      value.is_list()
          ? !value.items().empty() && setups.contains(value.items().front().text())
          : is_text && !setups.empty() && value.text().find_first_of(" /") == std::string_view::npos;
  if (!is_name) return read_setup(value);
  if (value.is_list()) throw value.error("setup: a task has one set-up, named without brackets");
  std::vector<std::string_view> known;
  for (const auto& [name, setup] : setups) known.push_back(name);
  throw value.error(
      fmt::format("unknown set-up '{}'{}", value.text(), suggestion_or_choices(value.text(), known)));
}

std::string read_resource_name(const YamlValue& key) {
  const std::string_view name = key.text();
  if (name == "gpu" || name == "gpus" || name == "cores" || name == "memory" ||
      name.starts_with(kGpuTypePrefix))
    throw key.error(fmt::format("resources: ask for '{}' with the key cores, memory or gpus", name));
  const auto is_odd = [](unsigned char letter) {
    return std::isalnum(letter) == 0 && std::strchr("_-.@:+", letter) == nullptr;
  };
  if (name.empty() || std::ranges::any_of(name, is_odd))
    throw key.error(fmt::format("'{}' cannot name a resource; use letters, digits, _ and -", name));
  return std::string(name);
}

/// Tells `name: path` from `path: size`. A value that is a number and some letters is meant as a size.
bool names_paths(const YamlValue& key, const YamlValue& value) {
  if (!is_variable_name(key.text()) || value.is_empty()) return false;
  static const std::regex kSize(R"([-+]?[0-9]*[.,]?[0-9]+([eE][-+]?[0-9]+)? ?[A-Za-z]*)");
  constexpr std::size_t kLongestSize = 40;
  return value.is_list() || value.text().size() > kLongestSize ||
         !std::regex_match(std::string(value.text()), kSize);
}

std::vector<YamlValue> add_named(const YamlValue& key, const YamlValue& paths, TaskDraft& task) {
  std::string variable = read_variable_name(key);
  if (variable == "PATH" || variable == "HOME")
    throw key.error(fmt::format("'{}' would replace a variable that tasks need; rename it", variable));
  if (paths.is_empty()) throw key.error(fmt::format("'{0}' has no path; write {0}: PATH", variable));
  if (std::ranges::count(task.members.named, variable, &MemberTemplate::Named::variable) > 0)
    throw key.error(fmt::format("'{}' already names an input or output of this task", variable));
  task.members.named.push_back({std::move(variable), paths});
  return paths.items();
}

void require_uncut(const YamlValue& command) {
  if (!command.is_cut()) return;
  throw command.error(
      fmt::format("{}: YAML ends this command at the #, and leaves only '{}'; put all of it in quotes or in "
                  "a | block, or put "
                  "a space after the # of a comment",
                  command.label(), command.text()));
}

}  // namespace

bool read_boolean(const YamlValue& value) { return is_first_of(value, "true", "false"); }

float parse_factor(std::string_view text) {
  constexpr double kLargest = 100;
  const std::string_view number = text.ends_with('x') ? text.substr(0, text.size() - 1) : text;
  const double factor =
      number.find_first_not_of("0123456789.") == std::string_view::npos ? parse_number(number) : 0;
  if (factor < 1 || factor > kLargest)
    throw InputError(fmt::format("'{}' is not a factor from 1 to {} to escalate by", text, kLargest));
  return static_cast<float>(factor);
}

Seconds read_timeout(const YamlValue& value) {
  const Seconds timeout = value.as(parse_duration);
  if (timeout.count() == 0)
    throw value.error("timeout: zero would end the task at once; leave it out for no limit");
  return timeout;
}

Estimate read_estimate(const YamlValue& value) {
  if (!value.is_map()) return {.at_unit_speed = value.as(parse_estimate)};
  Estimate estimate;
  for (const auto& [place, time] : value.entries("node or feature")) {
    estimate.by_place.emplace_back(place.text(), time.as(parse_estimate));
  }
  return estimate;
}

/// A list means all of its features.
Constraint read_constraint(const YamlValue& value) {
  if (!value.is_list()) return value.as(Constraint::parse);
  Constraint all;
  for (const YamlValue& item : value.items()) {
    const Constraint part = item.as(Constraint::parse);
    if (part.any_will_do)
      throw item.error("constraint: a list means all of its features; write a|b without brackets");
    all.features.insert(all.features.end(), part.features.begin(), part.features.end());
  }
  return all;
}

void read_partitions(const YamlValue& value, TaskDraft& task) {
  std::vector<std::string> names;
  for (const std::string& text : read_texts(value)) {
    for (const std::string& part : split(text, ',')) names.emplace_back(trimmed(part));
  }
  const auto is_bad = [](const std::string& name) {
    return name.empty() || std::ranges::any_of(name, [](unsigned char letter) { return letter <= ' '; });
  };
  if (names.empty() || std::ranges::any_of(names, is_bad))
    throw value.error("partition: name one, as in gpu, or several with commas between them");
  task.rules().partitions = std::move(names);
}

Escalation read_escalation(const YamlValue& value) {
  if (!value.is_map()) throw value.error("escalate: name what grows, as in {memory: 2, timeout: 1.5}");
  Escalation escalation;
  SectionKeys::of(Section::escalate).read(value, escalation);
  return escalation;
}

Command read_command(const YamlValue& run) {
  require_uncut(run);
  if (!run.is_list()) {
    if (run.text().empty())
      throw run.error("run: the command is empty; write 'true' for a task that does nothing");
    return read_argument(run);
  }
  std::vector<std::string> arguments;
  for (const YamlValue& item : run.items()) arguments.push_back(read_argument(item));
  if (arguments.empty() || arguments.front().empty())
    throw run.error("run: the list must start with a program");
  return arguments;
}

std::string read_shell_command(const YamlValue& value, std::string_view key) {
  require_uncut(value);
  std::string script = value.is_list() ? "" : read_argument(value);
  for (const YamlValue& item : value.is_list() ? value.items() : std::vector<YamlValue>())
    script += (script.empty() ? "" : " ") + shell_quote(read_argument(item));
  if (script.empty()) throw value.error(fmt::format("{}: the command is empty", key));
  return script;
}

std::vector<MemberTemplate::Output> read_outputs(const YamlValue& value, TaskDraft& task) {
  std::vector<MemberTemplate::Output> outputs;
  const auto add_sized = [&](const YamlValue& map) {
    for (const auto& [path, size] : map.entries("output")) {
      if (names_paths(path, size)) {
        for (const YamlValue& named : add_named(path, size, task)) outputs.push_back({named, {}});
      } else {
        outputs.push_back({path, size.is_empty() ? Bytes{} : size.as(parse_size)});
      }
    }
  };
  for (const YamlValue& item : value.is_map() ? std::vector{value} : value.items()) {
    if (item.is_map()) {
      add_sized(item);
    } else {
      outputs.push_back({item, {}});
    }
  }
  for (const MemberTemplate::Output& output : outputs) {
    if (output.path.text().find('*') != std::string_view::npos) {
      throw output.path.error(
          fmt::format("the output '{}' is a pattern; name each file, or their folder", output.path.text()));
    }
  }
  return outputs;
}

void read_inputs(const YamlValue& value, TaskDraft& task) {
  std::vector<YamlValue>& inputs = task.members.inputs;
  for (const YamlValue& item : value.is_map() ? std::vector{value} : value.items()) {
    if (!item.is_map()) inputs.push_back(item);
    for (const auto& [name, paths] : item.is_map() ? item.entries("input") : std::vector<YamlEntry>())
      std::ranges::copy(add_named(name, paths, task), std::back_inserter(inputs));
  }
}

NamedSetups read_named_setups(const YamlValue& map) {
  NamedSetups setups;
  for (const auto& [name, value] : map.entries("set-up"))
    setups.emplace(name.text(), read_setup(value)).first->second.name = name.text();
  return setups;
}

void merge_env(const YamlValue& map, Variables& env) {
  for (const auto& [key, value] : map.entries("variable")) {
    std::string name = read_variable_name(key);
    if (name.ends_with("PATH") && (value.text().find("$" + name) != std::string::npos ||
                                   value.text().find("${" + name) != std::string::npos)) {
      throw value.error(fmt::format(
          "env values are not expanded, so ${0} would stay as typed; export {0} in run instead", name));
    }
    std::erase_if(env, [&](const auto& variable) { return variable.first == name; });
    env.emplace_back(std::move(name), read_argument(value));
  }
}

std::vector<std::string> read_texts(const YamlValue& value) {
  std::vector<std::string> texts;
  for (const YamlValue& item : value.items()) texts.emplace_back(item.text());
  return texts;
}

ResourceLimits read_resource_limits(const YamlValue& map) {
  ResourceLimits totals;
  for (const auto& [name, count] : map.entries("resource"))
    totals[read_resource_name(name)] = count.as(parse_gres_count);
  return totals;
}

TableOptions& table_options(SourceDraft& source) {
  if (!source) throw std::logic_error("a table's options were read before its file");
  return source->table_options;
}

void read_table_source(const YamlValue& value, SourceDraft& source) {
  if (value.is_map()) return SectionKeys::of(Section::table).read(value, source);
  if (value.is_list() || value.is_empty())
    throw value.error("table: name one file, as in {table: samples.csv}; a variable cannot have this name");
  source = Sweep::Unread{Source::Kind::table, value};
}

void add_awaited(const YamlValue& names, EdgeKinds kind, TaskDraft& task) {
  for (const YamlValue& name : names.items()) task.members.awaited.push_back({name, kind, task.is_inherited});
}

void limit_parallel_members(TaskDraft& task, int most_at_once) {
  task.rules().category = task.step.name;
  task.rules().most_at_once = most_at_once;
}

/// Reads `2` or `a100:2`.
void read_gpus(const YamlValue& value, TaskDraft& task) {
  const std::size_t colon = value.text().rfind(':');
  task.step.needs.gpus =
      value.as([&](std::string_view text) { return parse_count(text.substr(colon + 1), 0, limits::kCores); });
  const bool has_type = colon != std::string_view::npos;
  if (task.unusual_rules && (has_type || task.step.needs.gpus == 0))
    std::erase_if(task.rules().resources, std::mem_fn(&ResourceNeed::is_gpu_type));
  if (has_type && task.step.needs.gpus > 0)
    task.rules().resources.push_back({std::string(kGpuTypePrefix).append(value.text().substr(0, colon))});
}

void read_resources(const YamlValue& map, TaskDraft& task) {
  for (const auto& [key, value] : map.entries("resource")) {
    if (value.is_empty()) continue;
    const ResourceNeed need{read_resource_name(key), value.as(parse_gres_count)};
    const BatchScript* const script = task.members.script;
    if (task.is_inherited && script != nullptr &&
        std::ranges::count(script->resources, need.name, &ResourceNeed::name) > 0)
      continue;
    std::erase_if(task.rules().resources, [&](const ResourceNeed& other) { return other.name == need.name; });
    if (need.count > 0) task.rules().resources.push_back(need);
  }
}

/// A temporary file may be listed under `outputs` too.
void read_temp(const YamlValue& value, TaskDraft& task) {
  std::vector<MemberTemplate::Output>& outputs = task.members.outputs;
  for (const MemberTemplate::Output& temp : read_outputs(value, task)) {
    const auto listed = std::ranges::find(
        outputs, temp.path.text(), [](const MemberTemplate::Output& output) { return output.path.text(); });
    (listed == outputs.end() ? outputs.emplace_back(temp) : *listed).is_temp = true;
  }
}

void read_batch_script(const YamlValue& value, TaskDraft& task) {
  const BatchScript& script = task.scripts->apply(value, task.step);
  task.members.script = &script;
  task.scripts->warn_about(script);
  if (!script.resources.empty()) task.rules().resources = script.resources;
  task.members.inputs.push_back(value.items().front());
  const BatchSettings& settings = *script.settings;
  if (!settings.indices.empty() && !task.members.sweep.multiply_by("SLURM_ARRAY_TASK_ID", settings.indices))
    throw value.error("with the script's --array, this is " + limits::past_tasks());
  std::ranges::copy(array_variables(settings), std::back_inserter(task.step.env));
  if (settings.most_at_once) limit_parallel_members(task, *settings.most_at_once);
}

void read_loop(const YamlValue& value, TaskDraft& task) {
  if (!value.is_map()) throw value.error("write repeat: {until: COMMAND, max: N}");
  SectionKeys::of(Section::repeat).read(value, task.rules());
}

void read_checkpoint(const YamlValue& value, TaskDraft& task) {
  if (!value.is_map()) throw value.error("write checkpoint: {signal: USR1, grace: 5m}");
  SectionKeys::of(Section::checkpoint).read(value, task.rules());
}

void read_checkpoint_signal(const YamlValue& value, Rules& rules) {
  rules.checkpoint.signal = value.as([](std::string_view text) { return parse_signal(std::string(text)); });
  if (rules.checkpoint.signal == SIGKILL || rules.checkpoint.signal == SIGSTOP)
    throw value.error("no program can listen for this signal; use one such as USR1 or TERM");
}

void read_join(const YamlValue& value, TaskDraft& task) {
  if (is_first_of(value, "any", "all") && task.awaits(EdgeKind::after)) task.rules().takes_any = true;
  task.members.requires_all = !task.is_inherited && value.text() == "all";
}

void read_speculate(const YamlValue& value, TaskDraft& task) {
  if (!read_boolean(value)) return;
  task.rules().speculates = true;
  if (!task.is_inherited) task.members.speculate = value;
}

void read_recovers(const YamlValue& value, TaskDraft& task) {
  if (!read_boolean(value)) return;
  if (task.awaits(EdgeKind::failure)) {
    task.rules().recovers = true;
  } else if (!task.is_inherited) {
    throw value.error("recovers: name the tasks that it makes up for in 'after_failed'");
  }
}

void read_task_setup(const YamlValue& value, TaskDraft& task) {
  if (value.is_empty()) return;
  if (task.step.nodes > 1)
    throw value.error(
        "a task that spans nodes cannot have a set-up; run that with srun at the start of its command");
  task.rules().setup = find_setup(value, *task.setups);
}

}  // namespace weft::formats
