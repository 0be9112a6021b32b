#pragma once

#include <map>
#include <unordered_set>

#include "formats/expand/file_index.hpp"
#include "runtime/growth/fragment.hpp"

namespace weft {

/// Whether the paths are the same, or one is a folder that holds the other.
inline bool overlap(const std::string& one, const std::string& other) {
  return (one + '/').starts_with(other + '/') || other.starts_with(one + '/');
}

/// Says which files connect a fragment with the workflow around it.
struct FragmentLinks {
  /// For each head and input file of the fragment, the outer workflow's outputs that the input refers to.
  std::map<std::pair<TaskId, FileId>, std::vector<FileId>> outer_inputs;
  /// For each path that the sub-workflow must write, the fragment's outputs that provide it.
  std::map<std::string, std::vector<FileId>> promises;
};

/// Checks that fragments fit into a workflow, and finds how they connect. The workflow must outlive it, and
/// its graph must not change meanwhile.
class FragmentLinker {
 public:
  explicit FragmentLinker(Workflow& whole);

  /// Throws a FileError if the fragment clashes with the workflow.
  FragmentLinks link(const Fragment& fragment);
  /// The new end task of a loop has the ancestors and the enclosing sub-workflows of the one before it.
  void take_place_of(TaskId end_task, TaskId reader) { places_[end_task] = place_of(reader); }
  /// Indexes the tasks and files of a fragment that has just been added.
  void note_new(TaskId first_task, FileId first_file);

 private:
  /// A task's ancestors. The search goes only as far as each question needs.
  class Ancestors {
   public:
    Ancestors(const Graph& graph, TaskId task) : graph_(&graph), queue_{task} {}
    bool contain(TaskId task);

   private:
    const Graph* graph_;
    std::vector<TaskId> queue_;
    std::size_t visited_ = 0;
    std::unordered_set<TaskId> found_;
  };

  TaskId place_of(TaskId task) const { return places_.contains(task) ? places_.at(task) : task; }
  void require_room_and_new_names(const Fragment& fragment) const;
  void require_sole_writer(const Fragment& fragment, const File& output) const;
  std::vector<FileId> outer_writers(const Fragment& fragment, const File& input, TaskId head,
                                    Ancestors& ancestors);
  /// Whether `outer` is the task itself, or the end task of a sub-workflow that contains it.
  bool encloses(TaskId outer, TaskId task) const;

  Workflow* whole_;
  formats::FileIndex outputs_;
  formats::NameIndex<TaskId> names_;
  /// For a task that is not in the graph yet, the one whose place it takes.
  std::map<TaskId, TaskId> places_;
};

}  // namespace weft
