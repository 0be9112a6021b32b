#include "formats/workflow/step_yaml.hpp"

#include <algorithm>
#include <cctype>

#include <fmt/core.h>

#include "base/limits.hpp"
#include "formats/workflow/variables.hpp"

namespace weft {
namespace {

std::string read_step_name(const YamlValue& key) {
  const std::string_view name = key.text();
  const auto is_control = [](unsigned char letter) { return std::iscntrl(letter) != 0; };
  if (name.empty() || std::ranges::any_of(name, is_control))
    throw key.error("a task's name must be one line of text");
  return std::string(name);
}

Command read_command(const YamlValue& run) {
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

Seconds read_timeout(const YamlValue& value) {
  const Seconds timeout = value.as(parse_duration);
  if (timeout.count() == 0)
    throw value.error("timeout: zero would end the task at once; leave it out for no limit");
  return timeout;
}

/// Zero is the same in any unit.
Seconds parse_delay(std::string_view text) { return text == "0" ? Seconds{0} : parse_duration(text); }

float parse_factor(std::string_view text) {
  constexpr double kLargest = 100;
  const std::string_view number = text.ends_with('x') ? text.substr(0, text.size() - 1) : text;
  const double factor =
      number.find_first_not_of("0123456789.") == std::string_view::npos ? parse_number(number) : 0;
  if (factor < 1 || factor > kLargest)
    throw InputError(fmt::format("'{}' is not a factor from 1 to {} to escalate by", text, kLargest));
  return static_cast<float>(factor);
}

Escalation read_escalation(const YamlValue& value) {
  if (!value.is_map()) throw value.error("escalate: name what grows, as in {memory: 2, timeout: 1.5}");
  const YamlFields factors(value, {"memory", "timeout"});
  Escalation escalation;
  if (const auto factor = factors["memory"]) escalation.memory = factor->as(parse_factor);
  if (const auto factor = factors["timeout"]) escalation.timeout = factor->as(parse_factor);
  return escalation;
}

void merge_env(const std::optional<YamlValue>& map, Variables& env) {
  if (!map) return;
  for (const auto& [key, value] : map->entries("variable")) {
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

std::vector<MemberTemplate::Output> read_outputs(const YamlValue& value) {
  std::vector<MemberTemplate::Output> outputs;
  const auto add_sized = [&](const YamlValue& map) {
    for (const auto& [path, size] : map.entries("output")) {
      outputs.push_back({path, size.is_empty() ? Bytes{} : size.as(parse_size)});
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

MemberTemplate read_member_template(const LayeredKeys& keys) {
  MemberTemplate members{.dir = keys["dir"]};
  if (const auto value = keys["foreach"]; value && !value->is_empty()) members.sweep = Sweep(*value);
  for (const auto& [key, why] : {std::pair("after", EdgeKind::after),
                                 {"after_failed", EdgeKind::failure},
                                 {"after_ended", EdgeKind::end}}) {
    const auto value = keys[key];
    for (const YamlValue& name : value ? value->items() : std::vector<YamlValue>())
      members.awaited.push_back({name, why, !(*keys.own)[key]});
  }
  if (const auto value = (*keys.own)["join"]) members.requires_all = value->text() == "all";
  if (const auto value = keys["inputs"]) members.inputs = value->items();
  if (const auto value = keys["outputs"]) members.outputs = read_outputs(*value);
  if (const auto value = keys["updates"]) members.updates = read_outputs(*value);
  if (const auto value = keys["temp"]) {
    for (const MemberTemplate::Output& temp : read_outputs(*value)) {
      const auto listed =
          std::ranges::find(members.outputs, temp.path.text(),
                            [](const MemberTemplate::Output& output) { return output.path.text(); });
      (listed == members.outputs.end() ? members.outputs.emplace_back(temp) : *listed).is_temp = true;
    }
  }
  return members;
}

void add_script(const YamlValue& value, const BatchScript& script, Step& step, MemberTemplate& members) {
  members.inputs.push_back(value.items().front());
  members.script_dir = script.dir;
  const BatchSettings& settings = *script.settings;
  if (!settings.indices.empty() && !members.sweep.multiply_by("SLURM_ARRAY_TASK_ID", settings.indices))
    throw value.error("with the script's --array, this is " + limits::past_tasks());
  std::ranges::copy(array_variables(settings), std::back_inserter(step.env));
  if (settings.most_at_once)
    step.unusual_rules =
        std::make_shared<Rules>(Rules{.category = step.name, .most_at_once = settings.most_at_once});
}

void read_needs(const LayeredKeys& keys, Step& step) {
  const auto count_from = [](int least, int most) {
    return [=](std::string_view text) { return parse_count(text, least, most); };
  };
  if (const auto value = keys["cores"]) step.needs.cores = value->as(count_from(1, limits::kCores));
  if (const auto value = keys["memory"]) step.needs.memory = value->as(parse_memory);
  if (const auto value = keys["gpus"]) step.needs.gpus = value->as(count_from(0, limits::kCores));
  if (const auto value = keys["nodes"]) step.nodes = value->as(count_from(1, limits::kNodes));
  if (const auto value = keys["constraint"]) step.constraint = read_constraint(*value);
  if (const auto value = keys["timeout"]) step.timeout = read_timeout(*value);
}

/// A script's directives come between the defaults and the entry's own keys.
void read_needs_over_script(const LayeredKeys& keys, Step& step) {
  static const std::optional<YamlFields> kNoDefaults;
  const Step scripted = step;
  read_needs(keys, step);
  if (scripted.needs.cores > 1) step.needs.cores = scripted.needs.cores;
  if (scripted.needs.memory.count > 0) step.needs.memory = scripted.needs.memory;
  if (scripted.needs.gpus > 0) step.needs.gpus = scripted.needs.gpus;
  if (scripted.nodes > 1) step.nodes = scripted.nodes;
  if (!scripted.constraint.features.empty()) step.constraint = scripted.constraint;
  if (scripted.timeout) step.timeout = scripted.timeout;
  read_needs({keys.own, &kNoDefaults}, step);
  if (step.nodes == scripted.nodes && step.needs.cores == scripted.needs.cores) return;
  BatchSettings settings = *step.batch;
  const int per_node = std::min((settings.ranks + scripted.nodes - 1) / scripted.nodes, step.needs.cores);
  settings.ranks = per_node * step.nodes;
  settings.cores_per_rank = step.needs.cores / per_node;
  step.batch = std::make_shared<BatchSettings>(std::move(settings));
}

void read_action(const YamlEntry& entry, const LayeredKeys& keys, ScriptReader& scripts, Step& step,
                 MemberTemplate& members) {
  const YamlFields& own = *keys.own;
  const bool names_own = own["run"] || own["script"] || own["workflow"];
  const auto action = [&](std::string_view key) { return names_own ? own[key] : keys.inherited(key); };
  const auto run = action("run");
  const auto script = action("script");
  members.workflow = action("workflow");
  if ((run && script) || (members.workflow && (run || script)))
    throw entry.key.error(fmt::format("task '{}' has both '{}' and '{}'", step.name, run ? "run" : "script",
                                      members.workflow ? "workflow" : "script"));
  if (script) {
    add_script(*script, scripts.apply(*script, step), step, members);
    return read_needs_over_script(keys, step);
  }
  if (!run && !members.workflow)
    throw entry.key.error(fmt::format("task '{}' has no 'run', 'script' or 'workflow'", step.name));
  if (run) step.command = read_command(*run);
  if (const auto setup = own["setup"]; setup && members.workflow)
    throw setup->error("a sub-workflow names its set-ups in its own file");
  if (const auto temp = own["temp"]; temp && members.workflow)
    throw temp->error("a sub-workflow names its temp files in its own file, on the tasks that write them");
  read_needs(keys, step);
}

/// Members that update one file run one at a time, and the plan should know it.
void limit_if_members_share_update(const MemberTemplate& members, Step& step) {
  const auto is_shared = [](const MemberTemplate::Output& file) {
    return variables_in(file.path.text()).empty();
  };
  const bool is_sweep = members.sweep.is_open() || members.sweep.size() > 1;
  if (!is_sweep || members.workflow || std::ranges::none_of(members.updates, is_shared)) return;
  Rules rules = step.rules();
  rules.category = step.name;
  rules.most_at_once = 1;
  step.unusual_rules = std::make_shared<Rules>(std::move(rules));
}

}  // namespace

YamlFields read_task_keys(const YamlValue& map) {
  static const std::vector<std::string_view> kKnown{
      "run",          "after",        "inputs",      "outputs",  "estimate", "cores",
      "memory",       "retries",      "timeout",     "env",      "dir",      "foreach",
      "gpus",         "constraint",   "retry_delay", "escalate", "script",   "nodes",
      "max_parallel", "after_failed", "after_ended", "recovers", "join",     "wait",
      "when",         "workflow",     "repeat",      "setup",    "updates",  "temp"};
  return {map, kKnown};
}

std::pair<Step, MemberTemplate> read_step(const YamlEntry& entry, const std::optional<YamlFields>& defaults,
                                          const NamedSetups& setups, ScriptReader& scripts) {
  Step step{.name = read_step_name(entry.key), .line = entry.key.line()};
  if (!entry.value.is_map() && !entry.value.is_empty()) {
    throw entry.value.error(fmt::format("task '{0}' must hold keys, as in {0}: {{run: COMMAND}}", step.name));
  }
  const YamlFields own = read_task_keys(entry.value);
  const LayeredKeys keys{&own, &defaults};
  merge_env(keys.inherited("env"), step.env);
  merge_env(own["env"], step.env);
  MemberTemplate members = read_member_template(keys);
  read_action(entry, keys, scripts, step, members);
  if (const auto value = keys["estimate"]) step.estimate = read_estimate(*value);
  if (const auto value = keys["retries"])
    step.retries = value->as([](std::string_view text) { return parse_count(text, 0, limits::kRetries); });
  if (const auto value = keys["retry_delay"]) step.retry_delay = value->as(parse_delay);
  if (const auto value = keys["escalate"]) step.escalation = read_escalation(*value);
  read_rules(keys, setups, step);
  limit_if_members_share_update(members, step);
  return {std::move(step), std::move(members)};
}

}  // namespace weft
