#pragma once

#include <map>
#include <unordered_set>

#include "formats/expand/file_index.hpp"
#include "runtime/growth/fragment.hpp"
#include "runtime/growth/graph_draft.hpp"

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

/// Checks that fragments fit into a workflow, and finds how they connect. The workflow and the graph must
/// outlive it.
class FragmentLinker {
 public:
  FragmentLinker(Workflow& whole, const GraphDraft& graph);

  /// Throws a FileError if the fragment clashes with the workflow.
  FragmentLinks link(const Fragment& fragment);
  /// Indexes the tasks and files of a fragment that has just been added.
  void note_new(TaskId first_task, FileId first_file);
  /// Call it before each round of fragments, with the outputs that have been superseded since the last.
  void begin_round(const std::vector<FileId>& superseded) { outputs_.refresh(superseded); }

 private:
  /// A task's ancestors. The search goes only as far as each question needs.
  class Ancestors {
   public:
    Ancestors(FragmentLinker& linker, TaskId task) : linker_(&linker), queue_{task} {}
    bool contain(TaskId task);

   private:
    FragmentLinker* linker_;
    std::vector<TaskId> queue_;
    std::size_t visited_ = 0;
    std::unordered_set<TaskId> found_;
  };

  /// Gives the task that began the loop which `end_task` belongs to.
  TaskId start_of_loop(TaskId end_task);
  void require_room_and_new_names(const Fragment& fragment) const;
  void require_sole_writer(const Fragment& fragment, const File& output) const;
  std::vector<FileId> outer_writers(const Fragment& fragment, const File& input, TaskId head,
                                    Ancestors& ancestors);
  /// Whether `outer` is the task itself, or the end task of a sub-workflow that contains it.
  bool encloses(TaskId outer, TaskId task) const;

  Workflow* whole_;
  const GraphDraft* graph_;
  formats::FileIndex outputs_;
  formats::NameIndex<TaskId> names_;
  std::map<TaskId, TaskId> starts_of_loops_;
};

}  // namespace weft
