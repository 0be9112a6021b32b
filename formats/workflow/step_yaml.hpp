#pragma once

#include <optional>
#include <vector>

#include "formats/syntax/yaml_value.hpp"
#include "formats/workflow/rules_yaml.hpp"
#include "formats/workflow/script_yaml.hpp"
#include "formats/workflow/sweep.hpp"
#include "weft/model/workflow.hpp"

namespace weft {

/// The keys of an entry that differ between the members of its sweep, still as typed.
struct MemberTemplate {
  struct Output {
    YamlValue path;
    Bytes size;
    bool is_temp = false;
  };

  /// A name in `after`, `after_failed` or `after_ended`.
  struct Awaited {
    YamlValue name;
    EdgeKinds tie;
    /// It came from `defaults`, so it may name this very entry.
    bool is_inherited;
  };

  Sweep sweep;
  std::vector<Awaited> awaited;
  /// It says `join: all`, and so means every one.
  bool requires_all = false;
  std::optional<YamlValue> workflow;
  std::vector<YamlValue> inputs;
  /// With those under `temp`.
  std::vector<Output> outputs;
  std::vector<Output> updates;
  std::optional<YamlValue> dir;
  /// From a batch script, for where `dir` is not given.
  std::string script_dir;
};

/// The keys of one entry under `tasks`, or of `defaults`.
YamlFields read_task_keys(const YamlValue& map);

std::pair<Step, MemberTemplate> read_step(const YamlEntry& entry, const std::optional<YamlFields>& defaults,
                                          const NamedSetups& setups, ScriptReader& scripts);

}  // namespace weft
