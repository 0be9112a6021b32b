#pragma once

#include "runtime/record/workspace.hpp"
#include "runtime/results/resumption.hpp"
#include "tests/chaos/world.hpp"

namespace weft::test {

/// What a user does to the files between two runs.
class SimulatedUser {
 public:
  /// Writes the files that workflows read.
  explicit SimulatedUser(World& world);

  /// May delete and edit files. Returns whether it edited any, because only a resume that the user starts
  /// looks for edits.
  bool change_files();
  /// Does what `weft clean --stale` does.
  void clean_stale_files(const Workspace& workspace, const TaskResults::Scope& scope);
  /// Checks that every file that the user wrote still exists, though perhaps under another name.
  void require_no_file_lost() const;

 private:
  void write(const std::string& path);

  World* world_;
  int files_written_ = 0;
  std::set<int> expected_files_;
};

}  // namespace weft::test
