#include "formats/expand/named_files.hpp"

#include <fmt/format.h>

#include "base/pattern.hpp"

namespace weft::formats {

void name_files(BuildContext& context, TaskId task) {
  Task& own = context.workflow->tasks[task];
  if (own.role != Role::work) return;
  for (const auto& [variable, typed_paths] : context.template_of(task).named) {
    const auto is_same = [&name = variable](const auto& other) { return other.first == name; };
    if (std::ranges::any_of(own.variables, is_same) ||
        std::ranges::any_of(context.workflow->step_of(task).env, is_same)) {
      // `inputs: {fastq: $fastq}` changes nothing.
      if (!typed_paths.is_list() && typed_paths.text() == "$" + variable) continue;
      throw typed_paths.error(
          fmt::format("'{}' names a path, but is already a variable of foreach or env", variable));
    }
    NamedFiles named{.variable = variable, .is_array = typed_paths.is_list()};
    for (const YamlValue& typed : typed_paths.items()) {
      if (context.is_left_empty(task, typed)) continue;
      if (has_wildcards(typed.text())) {
        named.paths.push_back({context.normalize(context.scope_of(task).expand_pattern(typed)), true});
        named.is_array = true;
        continue;
      }
      for (std::string& path : context.paths_for(task, typed)) named.paths.push_back({std::move(path)});
    }
    named.is_array |= named.paths.size() > 1;
    own.named_files.push_back(std::move(named));
  }
}

}  // namespace weft::formats
