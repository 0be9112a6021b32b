#include "formats/workflow/step_reader.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>
#include <ranges>

#include <fmt/format.h>

#include "base/text.hpp"
#include "formats/workflow/driver_key.hpp"
#include "formats/workflow/key_readers.hpp"
#include "formats/workflow/section_keys.hpp"
#include "formats/workflow/variables.hpp"

namespace weft::formats {
namespace {

/// Applies the table's rows to one task: its own keys, the defaults, and the rules between keys.
class TaskKeyReader {
 public:
  TaskKeyReader(const YamlEntry& entry, const FileDraft& file, TaskDraft& task)
      : keys_(&SectionKeys::of(Section::task)),
        entry_(&entry),
        file_(&file),
        task_(&task),
        own_(keys_->check(entry.value)) {}

  void read_all() {
    bool has_read_action = false;
    for (const Key* key : keys_->in_reading_order()) {
      if (key->inheritance != Inheritance::action) {
        read_with_default(*key);
      } else if (!std::exchange(has_read_action, true)) {
        read_action();
      }
    }
  }

 private:
  std::optional<YamlValue> inherited(std::string_view name) const {
    const std::optional<YamlFields>& defaults = file_->defaults;
    return defaults ? (*defaults)[name] : std::nullopt;
  }

  bool has_own_action() const {
    return std::ranges::any_of(keys_->by_rank(), [&](const Key* key) {
      return key->inheritance == Inheritance::action && own_[key->name];
    });
  }

  std::optional<YamlValue> action_named(std::string_view name) const {
    return has_own_action() ? own_[name] : inherited(name);
  }

  static bool varies(const Key& key, const YamlValue& value) {
    return key.takes_variables && std::ranges::any_of(value.scalars(), [](const YamlValue& scalar) {
             return scalar.text().find('$') != std::string_view::npos;
           });
  }

  static void read(const Key& key, const YamlValue& value, bool is_inherited, TaskDraft& task) {
    // A value that follows a varying one must still override it.
    if (varies(key, value) || std::ranges::count(task.members.varying | std::views::keys, &key) > 0)
      return void(task.members.varying.emplace_back(&key, value));
    task.is_inherited = is_inherited;
    std::get<Key::Reader<TaskDraft>>(key.read)(value, task);
  }

  void read_with_default(const Key& key) {
    const auto own = own_[key.name];
    auto fallback = inherited(key.name);
    if (!own && !fallback) return;
    // A default that the action excludes is meant for the other tasks.
    if (fallback && !key.excludes.key.empty() && action_named(key.excludes.key)) fallback.reset();
    if (!goes_with_driver(key.name) && action_named("driver")) {
      if (own)
        throw own->error(
            fmt::format("a driver cannot have '{}'; its script and its jobs say what they need", key.name));
      return;
    }
    const BatchScript* const script = task_->members.script;
    // A member whose variable is empty gets the default.
    if (fallback && (!own || key.inheritance == Inheritance::merged || varies(key, *own))) {
      if (script != nullptr && key.is_set_by != nullptr && key.is_set_by(*script)) {
        // The script's value holds, but a mistake in the default is still reported.
        TaskDraft discarded{task_->setups, task_->scripts, task_->origin};
        read(key, *fallback, true, discarded);
      } else {
        read(key, *fallback, true, *task_);
      }
    }
    if (!own) return;
    if (!key.needs.key.empty()) require_needed_key(key, *own);
    read(key, *own, false, *task_);
  }

  void require_needed_key(const Key& key, const YamlValue& value) const {
    auto needed = own_[key.needs.key];
    if (!needed) needed = inherited(key.needs.key);
    if (needed && !needed->items().empty()) return;
    // In `join: [a, b]` the list is the mistake, and text() throws that.
    if (key.type == ValueType::choice) value.text();
    throw value.error(key.needs.message);
  }

  void read_action() {
    std::vector<std::pair<const Key*, YamlValue>> given;
    for (const Key* key : keys_->by_rank()) {
      if (key->inheritance != Inheritance::action) continue;
      if (const auto value = action_named(key->name)) given.emplace_back(key, *value);
    }
    if (given.empty()) throw no_action();
    const auto& [action, value] = given.front();
    if (given.size() > 1)
      throw entry_->key.error(fmt::format("task '{}' has both '{}' and '{}'", task_->step.name, action->name,
                                          given.back().first->name));
    for (const Key* key : keys_->by_rank()) {
      if (key->excludes.key != action->name) continue;
      if (const auto excluded = own_[key->name]) throw excluded->error(key->excludes.message);
    }
    if (action->name == "workflow") require_no_named_files();
    read(*action, value, !has_own_action(), *task_);
  }

  /// Names that come from `defaults` are meant for the other tasks.
  void require_no_named_files() const {
    if (task_->members.named.empty() ||
        std::ranges::any_of(std::array{"inputs", "outputs", "updates"},
                            [&](const char* key) { return inherited(key).has_value(); }))
      return;
    throw task_->members.named.front().paths.error(
        "a sub-workflow's tasks do not get this name; list just the path, and pass it on with env");
  }

  FileError no_action() const {
    std::vector<std::string_view> names;
    for (const Key* key : keys_->by_rank()) {
      if (key->inheritance == Inheritance::action) names.push_back(key->name);
    }
    return entry_->key.error(fmt::format("task '{}' has no '{}' or '{}'", task_->step.name,
                                         fmt::join(names.begin(), names.end() - 1, "', '"), names.back()));
  }

  const SectionKeys* keys_;
  const YamlEntry* entry_;
  const FileDraft* file_;
  TaskDraft* task_;
  YamlFields own_;
};

std::string read_step_name(const YamlValue& key) {
  const std::string_view name = key.text();
  const auto is_control = [](unsigned char letter) { return std::iscntrl(letter) != 0; };
  if (name.empty() || std::ranges::any_of(name, is_control))
    throw key.error("a task's name must be one line of text");
  return std::string(name);
}

/// Until a run has shown otherwise, every branch is most likely taken, and a loop most likely runs the square
/// root of its bound.
std::vector<BranchScenario> guessed_scenarios(const Rules& rules) {
  if (rules.condition.empty() && !rules.loops()) return {};
  const auto most = static_cast<float>(rules.most_iterations);
  return {{.iterations = std::round(std::sqrt(most))},
          {.skipped = rules.condition.empty() ? 0.0F : 1.0F},
          {.iterations = most}};
}

/// Spreads a script's ranks again if the task's keys have changed its nodes or cores.
void fit_ranks_to_needs(const BatchScript& script, Step& step) {
  step.batch = script.settings;
  if (step.nodes == script.nodes && step.needs.cores == script.needs.cores) return;
  BatchSettings settings = *step.batch;
  const int per_node = std::min((settings.ranks + script.nodes - 1) / script.nodes, step.needs.cores);
  settings.ranks = per_node * step.nodes;
  settings.cores_per_rank = step.needs.cores / per_node;
  settings.shape.most_nodes = step.nodes;
  step.batch = std::make_shared<BatchSettings>(std::move(settings));
}

void set_resource_limits(Rules& rules, const Step& step, const Origin& origin) {
  for (ResourceNeed& need : rules.resources) {
    const auto limit = origin.resource_limits.find(need.name);
    if (limit == origin.resource_limits.end()) continue;
    need.limit = limit->second;
    if (need.count > limit->second)
      throw FileError(origin.source, step.line,
                      fmt::format("task '{}' needs {} of '{}', and the workflow allows {} in all", step.name,
                                  need.count, need.name, limit->second));
  }
}

/// Its outputs are checked once their paths are known.
void require_room_to_speculate(const Step& step, const MemberTemplate& members) {
  if (!members.speculate) return;
  const auto refuse = [&](std::string_view what) {
    return members.speculate->error(
        fmt::format("task '{}' cannot have speculate, as it {}", step.name, what));
  };
  if (step.checkpoint().is_set()) throw refuse("has a checkpoint, which two attempts cannot share");
  if (!members.updates.empty()) throw refuse("has updates, which two attempts would change at once");
  if (step.rules().loops()) throw refuse("is a loop, whose iterations go on from one another");
  if (step.nodes > 1) throw refuse("spans several nodes");
  if (step.batch && (!step.batch->output.empty() || !step.batch->errors.empty()))
    throw refuse("is a script with an output file, which two attempts would write at once");
}

/// Completes the step once its keys are read.
Step finish_step(TaskDraft& task, const Origin& origin) {
  Step& step = task.step;
  if (task.members.script != nullptr) fit_ranks_to_needs(*task.members.script, step);
  if (task.unusual_rules) {
    set_resource_limits(*task.unusual_rules, step, origin);
    step.unusual_rules = std::make_shared<Rules>(std::move(*task.unusual_rules));
  }
  require_room_to_speculate(step, task.members);
  step.estimate.scenarios = guessed_scenarios(step.rules());
  step.estimate.are_scenarios_guessed = !step.estimate.scenarios.empty();
  return std::move(step);
}

bool members_update_one_file(const MemberTemplate& members) {
  const auto is_shared = [](const MemberTemplate::Output& file) {
    return variables_in(file.path.text()).empty();
  };
  const bool is_sweep = members.sweep.is_open() || members.sweep.size() > 1;
  return is_sweep && !members.workflow && std::ranges::any_of(members.updates, is_shared);
}

}  // namespace

std::pair<Step, MemberTemplate> read_step(const YamlEntry& entry, const FileDraft& file,
                                          ScriptReader& scripts, const Origin& origin) {
  TaskDraft task{.setups = &file.setups,
                 .scripts = &scripts,
                 .origin = &origin,
                 .step = {.name = read_step_name(entry.key), .line = entry.key.line()}};
  Step& step = task.step;
  if (!entry.value.is_map() && !entry.value.is_empty()) {
    throw entry.value.error(fmt::format("task '{0}' must hold keys, as in {0}: {{run: COMMAND}}", step.name));
  }
  TaskKeyReader(entry, file, task).read_all();

  // Such members run one at a time, and the plan should know it.
  if (members_update_one_file(task.members)) limit_parallel_members(task, 1);
  return {finish_step(task, origin), std::move(task.members)};
}

Step step_with_values(const Step& common, const MemberTemplate& members, const Scope& scope,
                      const Origin& origin) {
  TaskDraft task{.step = common, .members = {.speculate = members.speculate, .script = members.script}};
  if (common.unusual_rules) task.unusual_rules = common.rules();
  for (const auto& [key, typed] : members.varying) {
    const YamlDocument expanded =
        typed.rewritten([&](const YamlValue& scalar) { return std::string(trimmed(scope.expand(scalar))); });
    const YamlValue value = YamlValue::root(expanded).entries().front().value;
    if (!value.is_empty()) std::get<Key::Reader<TaskDraft>>(key->read)(value, task);
  }
  if (task.step.nodes > 1 && common.rules().setup)
    throw FileError(origin.source, common.line, "a task that spans nodes cannot have a set-up");
  return finish_step(task, origin);
}

}  // namespace weft::formats
