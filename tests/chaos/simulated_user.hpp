#pragma once

#include "runtime/record/workspace.hpp"
#include "runtime/results/resumption.hpp"
#include "tests/chaos/world.hpp"

namespace weft::test {

/// What a user does to the files between two runs.
class SimulatedUser {
 public:
  /// It writes the files that workflows read.
  explicit SimulatedUser(World& world);

  /// Gives whether it edited anything, which only a resume of the user's own looks for.
  bool meddle();
  /// As `weft clean --stale` does.
  void clean_stale_files(const Workspace& workspace, const TaskResults::Scope& scope);
  /// Wherever it is now.
  void require_all_it_wrote() const;

 private:
  void write(const std::string& path);

  World* world_;
  int files_written_ = 0;
  std::set<int> due_;
};

}  // namespace weft::test
