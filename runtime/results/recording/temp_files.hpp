#pragma once

#include <set>

#include "runtime/results/upstream.hpp"

namespace weft {

/// Removes each temporary output once no task can need it any more.
class TempFiles {
 public:
  /// Both arguments must outlive this object.
  TempFiles(TaskResults& results, const TaskEnds& ends) : results_(&results), ends_(&ends) {
    count_readers();
  }

  /// Call it again after the workflow has grown.
  void count_readers();
  void on_ended(TaskId task);
  /// Call it when the run has succeeded. It also removes the files that no task has read.
  void remove_all();

 private:
  /// Whether the parent's inputs are kept until the child is done. A parent may have to make a lost
  /// node-local file again, and a sub-workflow's tasks may read the inputs of the task that read it.
  bool is_kept_for(const Edge& edge) const;
  std::vector<FileId> inputs_of(TaskId vertex) const;
  /// Notes the files that the task's outputs link to. With `lasting_only`, temporary outputs are left out.
  void note_links_of(TaskId task, bool lasting_only);
  void count_down(TaskId first);
  void remove(FileId id);

  TaskResults* results_;
  const TaskEnds* ends_;
  /// Counts why each vertex's inputs must stay: one until it has succeeded or been skipped, and one for each
  /// child that they are kept for. It is empty if the workflow has no temporary files.
  PerTask<std::size_t> reasons_to_keep_;
  PerTask<bool> has_ended_;
  /// The inodes of the files that outputs are symbolic links to. These stay as long as the links do.
  std::set<std::uint64_t> linked_;
  IdVector<FileId, std::size_t> readers_left_;
};

}  // namespace weft
