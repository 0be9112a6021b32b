#include "formats/workflow/rules_yaml.hpp"

#include <cmath>

#include <fmt/core.h>

#include "base/limits.hpp"
#include "base/suggest.hpp"
#include "base/text.hpp"
#include "formats/workflow/variables.hpp"

namespace weft {
namespace {

/// A list of arguments becomes one command for bash.
std::string read_script(const YamlValue& value, std::string_view key) {
  std::string script = value.is_list() ? "" : read_argument(value);
  for (const YamlValue& item : value.is_list() ? value.items() : std::vector<YamlValue>())
    script += (script.empty() ? "" : " ") + shell_quote(read_argument(item));
  if (script.empty()) throw value.error(fmt::format("{}: the command is empty", key));
  return script;
}

Setup read_setup(const YamlValue& value) {
  if (!value.is_map()) return {.script = read_script(value, "setup")};
  const YamlFields keys(value, {"run", "estimate", "timeout"});
  const auto run = keys["run"];
  if (!run) throw value.error("a set-up needs 'run'");
  Setup setup{.script = read_script(*run, "run")};
  if (const auto estimate = keys["estimate"]) setup.estimate = estimate->as(parse_estimate);
  if (const auto timeout = keys["timeout"]) setup.timeout = timeout->as(parse_duration);
  return setup;
}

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

void read_loop(const YamlValue& value, Rules& rules) {
  constexpr std::string_view kForm = "write repeat: {until: COMMAND, max: N}";
  if (!value.is_map()) throw value.error(std::string(kForm));
  const YamlFields keys(value, {"until", "max"});
  const auto until = keys["until"];
  const auto most = keys["max"];
  if (!most) throw value.error(fmt::format("this loop has no bound, as it lacks 'max'; {}", kForm));
  if (!until) throw value.error(fmt::format("this loop could only fail, as it lacks 'until'; {}", kForm));
  rules.until = read_script(*until, "until");
  rules.most_iterations =
      most->as([](std::string_view text) { return parse_count(text, 1, limits::kIterations); });
}

void read_join(const LayeredKeys& keys, Rules& rules) {
  const auto has_tasks = [&](std::string_view key) {
    const auto value = keys[key];
    return value && !value->items().empty();
  };
  for (const std::string_view key : {"join", "wait"}) {
    if (const auto own = (*keys.own)[key]; own && !has_tasks("after"))
      throw own->error(fmt::format(
          "this join can never be met: '{}' is about the tasks in 'after', and there are none", key));
  }
  if (const auto value = keys["join"])
    rules.takes_any = is_first_of(*value, "join", "any", "all") && has_tasks("after");
  if (const auto value = keys["wait"]; value && has_tasks("after"))
    rules.join_timeout = value->as(parse_duration);
  if (const auto value = keys["recovers"])
    rules.recovers = is_first_of(*value, "recovers", "true", "false") && has_tasks("after_failed");
  if (const auto own = (*keys.own)["recovers"];
      own && in_lower_case(own->text()) == "true" && !rules.recovers)
    throw own->error("recovers: name the tasks that it makes up for in 'after_failed'");
}

/// With no earlier run: every branch is taken, and a loop iterations midway between once and its bound, by
/// ratio.
std::vector<BranchScenario> guessed_scenarios(const Rules& rules) {
  if (rules.condition.empty() && !rules.loops()) return {};
  const auto most = static_cast<float>(rules.most_iterations);
  return {{.iterations = std::round(std::sqrt(most))},
          {.skipped = rules.condition.empty() ? 0.0F : 1.0F},
          {.iterations = most}};
}

}  // namespace

bool is_first_of(const YamlValue& value, std::string_view key, std::string_view first,
                 std::string_view second) {
  const std::string word = in_lower_case(value.text());
  if (word != first && word != second)
    throw value.error(fmt::format("{}: '{}' is neither {} nor {}", key, value.text(), first, second));
  return word == first;
}

NamedSetups read_setups(const std::optional<YamlValue>& map) {
  NamedSetups setups;
  for (const auto& [name, value] : map ? map->entries("set-up") : std::vector<YamlEntry>())
    setups.emplace(name.text(), read_setup(value)).first->second.name = name.text();
  return setups;
}

void read_rules(const LayeredKeys& keys, const NamedSetups& setups, Step& step) {
  Rules rules = step.rules();
  if (const auto value = keys["when"]) rules.condition = read_script(*value, "when");
  if (const auto value = keys["repeat"]) read_loop(*value, rules);
  read_join(keys, rules);
  if (const auto value = keys["max_parallel"]) {
    rules.category = step.name;
    rules.most_at_once =
        value->as([](std::string_view text) { return parse_count(text, 1, limits::kTasks); });
  }
  if (const auto value = keys["setup"]; value && !value->is_empty()) {
    if (step.nodes > 1)
      throw value->error(
          "a task that spans nodes cannot have a set-up; run that with srun at the start of its command");
    rules.setup = find_setup(*value, setups);
  }
  step.estimate.scenarios = guessed_scenarios(rules);
  step.estimate.are_scenarios_guessed = !step.estimate.scenarios.empty();
  if (!step.estimate.scenarios.empty() || rules.may_start_without() || rules.recovers || rules.most_at_once ||
      rules.setup)
    step.unusual_rules = std::make_shared<Rules>(std::move(rules));
}

}  // namespace weft
