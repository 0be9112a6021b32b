#include "formats/expand/deferred_expansions.hpp"

#include <utility>

namespace weft::formats {

void add_expansion(BuildContext& context, TaskId task) {
  const MemberTemplate& members = context.template_of(task);
  if (context.is_sweep_task(task)) {
    context.workflow->expansions.emplace(task, DeferredExpansion{members.sweep.sources(), context.origin});
  } else if (members.workflow) {
    DeferredExpansion expansion{{{Source::Kind::workflow, context.path_for(task, *members.workflow)}},
                                context.origin};
    for (const FileId output : context.workflow->tasks[task].outputs) {
      if (is_node_local(context.workflow->files[output].path))
        expansion.promised.push_back(context.workflow->files[output].path);
    }
    context.workflow->expansions.emplace(task, std::move(expansion));
  }
}

void follow_if_same_sources(const BuildContext& context, TaskId sweep_task, TaskId leader) {
  if (!context.is_sweep_task(leader) || !context.workflow->expansions.contains(leader)) return;
  DeferredExpansion& expansion = context.workflow->expansions.at(leader);
  if (expansion.sources == context.template_of(sweep_task).sweep.sources())
    expansion.followers.push_back(sweep_task);
}

}  // namespace weft::formats
