// The table of a workflow file's keys. Reading, checking, suggestions and `weft convert` all follow it.
#pragma once

#include <limits>
#include <span>
#include <string_view>
#include <variant>
#include <vector>

#include "formats/workflow/drafts.hpp"

namespace weft::formats {

/// The map in which a key is allowed.
enum class Section : std::uint8_t {
  file,
  /// An entry under `tasks`, or `defaults`.
  task,
  setup,
  escalate,
  repeat,
  checkpoint,
  /// `foreach`, whose other keys are variables.
  foreach,
  /// The value of a variable in `foreach`.
  sweep_values,
  /// The long form of `table`.
  table,
};

enum class ValueType : std::uint8_t {
  text,
  boolean,
  /// One of a few words.
  choice,
  count,
  factor,
  duration,
  size,
  path,
  /// Text for bash, or a list of a program and its arguments.
  command,
  /// A duration, or a map from nodes and features to durations.
  estimate,
  constraint,
  texts,
  /// A map from names to counts.
  counts,
  task_names,
  paths,
  /// A list of paths, or a map from paths to sizes.
  sized_paths,
  variables,
  /// A map with the keys of the section that has this key's name.
  section,
  /// A command, the name of a set-up, or a map with the keys of Section::setup.
  setup,
  named_setups,
  task_keys,
  named_tasks,
};

/// How a task's key combines with the same key in `defaults`.
enum class Inheritance : std::uint8_t {
  /// The task's own value replaces the default.
  replaced,
  /// Both are read, the default first.
  merged,
  /// The key says what the task runs. A task has exactly one such key, and inherits it only if it names none.
  action,
};

/// What `weft convert` writes for a key: a value, a list or a map. It leaves out a key whose value is empty.
using Written = std::variant<std::string, std::vector<std::string>, Variables>;

struct Key {
  template <class Draft>
  using Reader = void (*)(const YamlValue& value, Draft& draft);

  /// Another key of the task, and the message for a task that breaks the rule about it.
  struct Relation {
    std::string_view key;
    std::string_view message;
  };

  Section section = Section::task;
  std::string_view name;
  /// Its position where messages list the section's keys; the earlier key also wins a tie between
  /// suggestions. Keys without a rank come last.
  int rank = std::numeric_limits<int>::max();
  ValueType type;
  std::string_view description;

  /// A required key has a message for a map that lacks it. Task keys cannot be required.
  std::string_view if_missing;
  /// A task may set this key only if that one lists something. `defaults` may always set it.
  Relation needs;
  /// A task may not set this key if that one is its action. `defaults` may always set it.
  Relation excludes;
  Inheritance inheritance = Inheritance::replaced;
  /// The value may use variables, and so differ between the members of a sweep.
  bool takes_variables = false;
  /// Whether a batch script's #SBATCH lines set this too. They then replace the value from `defaults`.
  bool (*is_set_by)(const BatchScript& script) = nullptr;

  /// Each section has its own type of draft.
  std::variant<Reader<FileDraft>, Reader<TaskDraft>, Reader<Setup>, Reader<Escalation>, Reader<Rules>,
               Reader<SourceDraft>>
      read;
  /// A top-level key ignores the task.
  Written (*write)(const Workflow& workflow, TaskId task) = nullptr;
};

/// The keys of a section are read in this order, which decides the mistake that is reported first.
std::span<const Key> workflow_keys();

}  // namespace weft::formats
