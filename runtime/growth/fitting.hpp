#pragma once

#include <map>
#include <unordered_set>

#include "formats/expand/file_index.hpp"
#include "runtime/growth/fragment.hpp"

namespace weft {

/// One is the other, or a folder that holds it.
inline bool overlap(const std::string& one, const std::string& other) {
  return (one + '/').starts_with(other + '/') || other.starts_with(one + '/');
}

/// How a piece meets the workflow around it.
struct Fit {
  /// By head and the piece's file: the outer outputs that an input reads.
  std::map<std::pair<TaskId, FileId>, std::vector<FileId>> outer_inputs;
  /// By promised path: the piece's outputs that keep the promise.
  std::map<std::string, std::vector<FileId>> promises;
};

/// Checks pieces against a workflow, which must outlive it. Its graph must be that of before any of them.
class Fitter {
 public:
  explicit Fitter(Workflow& whole);

  /// Throws a FileError if it does not fit.
  Fit fit(const Fragment& fragment);
  /// After a piece is added: its tasks and files.
  void note_new(TaskId first_task, FileId first_file);

 private:
  /// Searched only as far as it is asked.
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

  void require_room_and_new_names(const Fragment& fragment) const;
  void require_sole_writer(const Fragment& fragment, const File& output) const;
  std::vector<FileId> outer_writers(const Fragment& fragment, const File& input, TaskId head,
                                    Ancestors& ancestors);
  /// It is the task, or closes a sub-workflow around that.
  bool encloses(TaskId outer, TaskId task) const;

  Workflow* whole_;
  formats::FileIndex outputs_;
  formats::NameIndex<TaskId> names_;
};

}  // namespace weft
