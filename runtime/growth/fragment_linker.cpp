#include "runtime/growth/fragment_linker.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "base/limits.hpp"
#include "weft/base/input_error.hpp"

namespace weft {

bool FragmentLinker::Ancestors::contain(TaskId task) {
  const auto reach = [&](TaskId vertex) {
    if (found_.insert(vertex).second) queue_.push_back(vertex);
  };
  while (!found_.contains(task) && visited_ < queue_.size()) {
    const TaskId next = queue_[visited_++];
    const Task* const own = GraphDraft::is_join(next) ? nullptr : &linker_->whole_->tasks[next];
    // The iterations that another has followed have no outputs left to read.
    if (own != nullptr && own->role == Role::subworkflow_end && (own->is_expanded || visited_ == 1)) {
      reach(linker_->start_of_loop(next));
    } else {
      for (const GraphDraft::Link& link : linker_->graph_->parents(next)) reach(link.edge.parent);
    }
  }
  return found_.contains(task);
}

TaskId FragmentLinker::start_of_loop(TaskId end_task) {
  TaskId reader = end_task;
  while (whole_->tasks[reader].role == Role::subworkflow_end && !starts_of_loops_.contains(reader)) {
    const std::vector<GraphDraft::Link> parents = graph_->parents(reader);
    reader = std::ranges::find_if(parents, [](const GraphDraft::Link& link) {
               return link.kinds.has_any(EdgeKind::input);
             })->edge.parent;
  }
  const TaskId start = starts_of_loops_.contains(reader) ? starts_of_loops_.at(reader) : reader;
  return starts_of_loops_[end_task] = start;
}

FragmentLinker::FragmentLinker(Workflow& whole, const GraphDraft& graph)
    : whole_(&whole),
      graph_(&graph),
      outputs_(whole.files, root_folder_of(whole)),
      names_([&whole](TaskId task) { return std::string_view(whole.tasks[task].name); }) {
  note_new(TaskId{0}, FileId{0});
}

void FragmentLinker::note_new(TaskId first_task, FileId first_file) {
  for (auto task = index_of(first_task); task < whole_->tasks.size(); ++task) {
    // Each end task of a loop takes the name from the one before it.
    if (const TaskId id{task}; index_of(first_task) == 0 || whole_->tasks[id].role != Role::subworkflow_end)
      names_.add(id);
  }
  for (auto file = index_of(first_file); file < whole_->files.size(); ++file) {
    if (whole_->files[FileId{file}].writer && !whole_->files[FileId{file}].is_superseded)
      outputs_.add_output(FileId{file});
  }
}

void FragmentLinker::require_room_and_new_names(const Fragment& fragment) const {
  if (whole_->tasks.size() + fragment.tasks().size() >= limits::kTasks ||
      whole_->files.size() + fragment.files().size() > limits::kPaths)
    throw fragment.error(1, "with these tasks, the workflow is " + limits::past_tasks());
  if (whole_->text_bytes + fragment.text_bytes() > limits::kTextBytes)
    throw fragment.error(1, "with these tasks, the workflow is " + limits::past_text());
  for (const Task& task : fragment.tasks()) {
    if (names_.find(task.name))
      throw fragment.error(fragment.line_of(task),
                           fmt::format("the workflow already has a task '{}'", task.name));
  }
}

bool FragmentLinker::encloses(TaskId outer, TaskId task) const {
  std::optional<TaskId> around = task;
  while (around && around != outer) around = graph_->enclosing_end(*around);
  return around.has_value();
}

void FragmentLinker::require_sole_writer(const Fragment& fragment, const File& output) const {
  const auto writer_of = [&](FileId file) { return whole_->files[file].writer.value_or(TaskId{}); };
  for (const std::optional<FileId> first :
       {outputs_.find_output(output.path), outputs_.output_holding(output.path)}) {
    if (!first || (output.is_updated && whole_->files[*first].path == output.path)) continue;
    const std::vector<FileId> others = outputs_.namesakes(*first);
    // The outputs that a sub-workflow's task declares were checked when that task was added.
    if (std::ranges::any_of(others,
                            [&](FileId file) { return encloses(writer_of(file), fragment.heads().front()); }))
      return;
    throw fragment.error(
        output.line, fmt::format("'{}' has two writers, '{}' and '{}'; give each its own file", output.path,
                                 whole_->tasks[writer_of(*first)].name, fragment.writer_of(output)));
  }
}

std::vector<FileId> FragmentLinker::outer_writers(const Fragment& fragment, const File& input, TaskId head,
                                                  Ancestors& ancestors) {
  const auto refuse = [&](const std::string& why) {
    return fragment.error(input.line, fmt::format("the input '{}' {}", input.path, why));
  };
  const std::string& head_name = whole_->tasks[head].name;
  std::vector<FileId> found = outputs_.open_outputs_for(input.path, true);
  outputs_.find_writers(
      input.path, input.is_pattern ? input.path : "", [&](const std::vector<FileId>& files, bool needs_all) {
        found.insert(found.end(), files.begin(), files.end());
        const TaskId writer = needs_all ? whole_->files[files.front()].writer.value_or(head) : head;
        if (!encloses(writer, head) && !ancestors.contain(writer))
          throw refuse(
              fmt::format("is written by '{}', which '{}' does not wait for; add it to the inputs of that",
                          whole_->tasks[writer].name, head_name));
      });
  std::erase_if(found,
                [&](FileId file) { return !ancestors.contain(whole_->files[file].writer.value_or(head)); });
  sort_and_drop_repeats(found);
  const auto is_temp = [&](FileId file) { return whole_->files[file].is_temp; };
  if (!is_node_local(input.path) && std::ranges::none_of(found, is_temp)) return found;
  if (found.empty()) throw refuse("has no writer before it, and $WEFT_LOCAL starts empty");
  if (whole_->tasks[head].role != Role::sweep && !std::ranges::includes(graph_->inputs_of(head), found))
    throw refuse(
        fmt::format("comes from outside; add it to the inputs of '{}', so that it is kept", head_name));
  return found;
}

FragmentLinks FragmentLinker::link(const Fragment& fragment) {
  const IdVector<FileId, File>& files = fragment.files();
  require_room_and_new_names(fragment);
  for (const File& file : files) {
    if (file.writer && !file.is_pattern) require_sole_writer(fragment, file);
  }

  FragmentLinks links;
  std::map<TaskId, Ancestors> ancestors;
  for (const Task& task : fragment.tasks()) {
    const TaskId head = fragment.head_of(task);
    for (const FileId input : task.inputs) {
      if (files[input].writer || links.outer_inputs.contains({head, input})) continue;
      File file = files[input];
      file.path = outputs_.name_among_outputs(file.path, file.is_pattern);
      links.outer_inputs[{head, input}] =
          outer_writers(fragment, file, head, ancestors.try_emplace(head, *this, head).first->second);
    }
  }

  const TaskId reader = fragment.heads().front();
  for (const std::string& path : whole_->expansions.at(reader).promised) {
    std::vector<FileId>& providers = links.promises[path];
    for (const FileId file : files.ids()) {
      if (files[file].writer && overlap(files[file].path, path)) providers.push_back(file);
    }
    if (providers.empty())
      throw fragment.error(1, fmt::format("no task here has the output '{}', which '{}' declares", path,
                                          whole_->tasks[reader].name));
  }
  return links;
}

}  // namespace weft
