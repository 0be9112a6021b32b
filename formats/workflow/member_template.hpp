#pragma once

#include <optional>
#include <vector>

#include "formats/syntax/yaml_value.hpp"
#include "formats/workflow/sweep.hpp"
#include "weft/model/workflow.hpp"

namespace weft::formats {

class BatchScript;
struct Key;

/// The keys of a step that differ between the members of its sweep. Their variables are not expanded yet.
struct MemberTemplate {
  struct Output {
    YamlValue path;
    Bytes size;
    bool is_temp = false;
  };

  /// A name in `after`, `after_failed` or `after_ended`.
  struct Awaited {
    YamlValue name;
    EdgeKinds kind;
    /// A name that came from `defaults` may be this step's own.
    bool is_inherited;
  };

  /// A variable for some of the inputs or outputs.
  struct Named {
    std::string variable;
    /// This is one path, or a list.
    YamlValue paths;
  };

  Sweep sweep;
  std::vector<Awaited> awaited;
  /// The step itself says `join: all`, so a join that cannot be met in full is an error and not a warning.
  bool requires_all = false;
  /// The step's own `speculate: true`, which is a mistake if it cannot apply.
  std::optional<YamlValue> speculate;
  std::optional<YamlValue> workflow;
  std::vector<YamlValue> inputs;
  /// These include the paths under `temp`.
  std::vector<Output> outputs;
  std::vector<Output> updates;
  std::vector<Named> named;
  std::optional<YamlValue> dir;
  std::optional<YamlValue> container;
  std::optional<YamlValue> conda;
  std::vector<YamlValue> modules;
  const BatchScript* script = nullptr;
  /// The keys whose values use variables.
  std::vector<std::pair<const Key*, YamlValue>> varying;
};

}  // namespace weft::formats
