// What the keys of a workflow file are read into.
#pragma once

#include <algorithm>
#include <map>
#include <optional>

#include "formats/workflow/member_template.hpp"
#include "formats/workflow/script_reader.hpp"

namespace weft::formats {

using NamedSetups = std::map<std::string_view, Setup>;

/// The top-level keys.
struct FileDraft {
  std::string name;
  bool resumes = false;
  std::optional<YamlFields> defaults;
  NamedSetups setups;
  ResourceLimits resource_limits;
  std::optional<YamlValue> parameters;
  std::optional<YamlValue> tasks;
};

/// One entry under `tasks`.
struct TaskDraft {
  /// Call this only to set a rule, because the engine and the schedulers are slower on steps that have any.
  Rules& rules() { return unusual_rules ? *unusual_rules : unusual_rules.emplace(); }
  bool awaits(EdgeKinds kind) const {
    return std::ranges::count(members.awaited, kind, &MemberTemplate::Awaited::kind) > 0;
  }

  const NamedSetups* setups;
  ScriptReader* scripts;
  const Origin* origin;
  /// Whether the value that is being read came from `defaults`.
  bool is_inherited = false;

  Step step;
  MemberTemplate members;
  std::optional<Rules> unusual_rules;
};

/// A glob or a table in a `foreach`.
using SourceDraft = std::optional<Sweep::Unread>;

}  // namespace weft::formats
