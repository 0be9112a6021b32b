#include "formats/expand/member_steps.hpp"

#include <unordered_map>

#include <fmt/format.h>

#include "formats/workflow/step_reader.hpp"

namespace weft::formats {

namespace {

std::string values_of(const MemberTemplate& members, const Scope& scope) {
  std::string values;
  for (const auto& [key, value] : members.varying) {
    for (const YamlValue& scalar : value.scalars()) values += scope.expand(scalar) + '\0';
  }
  return values;
}

/// Reads one key at a time, to find the cell that the mistake is in.
[[noreturn]] void throw_with_cell(const BuildContext& context, TaskId task, const Step& common,
                                  const FileError& mistake) {
  const MemberTemplate& members = context.template_of(task);
  for (const auto& entry : members.varying) {
    try {
      step_with_values(common, {.script = members.script, .varying = {entry}}, context.scope_of(task),
                       *context.origin);
    } catch (const FileError& own) {
      throw FileError(fmt::format("{}, for {}", own.what(),
                                  context.member_and_cell(task, entry.second.scalars().front())));
    }
  }
  throw mistake;
}

}  // namespace

void give_members_their_steps(const BuildContext& context) {
  Workflow& workflow = *context.workflow;
  for (const StepId id : context.templates->ids()) {
    const MemberTemplate& members = (*context.templates)[id];
    if (members.varying.empty() || members.sweep.is_open()) continue;
    const Step common = workflow.steps[id];
    std::unordered_map<std::string, StepId> by_values;
    for (std::size_t member = 0; member < members.sweep.size(); ++member) {
      const auto task = static_cast<TaskId>(index_of(context.first_members[id]) + member);
      const auto [entry, is_new] = by_values.try_emplace(values_of(members, context.scope_of(task)), id);
      if (is_new) try {
          Step own = step_with_values(common, members, context.scope_of(task), *context.origin);
          if (member > 0) entry->second = workflow.steps.add({});
          workflow.steps[entry->second] = std::move(own);
        } catch (const FileError& mistake) {
          throw_with_cell(context, task, common, mistake);
        }
      workflow.tasks[task].step = entry->second;
    }
  }
}

}  // namespace weft::formats
