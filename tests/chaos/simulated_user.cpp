#include "tests/chaos/simulated_user.hpp"

#include <fmt/format.h>

#include "runtime/results/recording/ownership.hpp"
#include "runtime/results/recording/stale_files.hpp"
#include "tests/chaos/patterns.hpp"

namespace weft::test {

SimulatedUser::SimulatedUser(World& world) : world_(&world) {
  SimulatedDisk& disk = world.shared_disk;
  disk.write("source", {.is_whole = true});
  disk.write("sub.yaml", {.is_whole = true}, std::string(sub_workflow()));
  for (const char* folder : {"found", "inner"}) {
    for (std::uint32_t match = world.random.below(4); match > 0; --match)
      disk.write(fmt::format("{}/{}", folder, match), {.is_whole = true});
  }
  for (const File& file : world.scenario.workflow.files) {
    if (file.writer && file.path.starts_with("shared") && !file.is_pattern &&
        world.scenario.workflow.graph.is_plain() && world.random.below(8) == 0)
      write(file.path);
  }
}

void SimulatedUser::write(const std::string& path) {
  if (const auto before = world_->shared_disk.content_of(path)) expected_files_.erase(before->writer);
  expected_files_.insert(-++files_written_);
  world_->shared_disk.write(path, {-files_written_, true});
}

bool SimulatedUser::change_files() {
  World& world = *world_;
  std::vector<std::string> outputs;
  for (const auto& [path, content] : world.shared_disk.all()) {
    if (path.starts_with("shared")) outputs.push_back(path);
  }
  const std::string chosen = outputs.empty() ? "" : outputs[world.random.below(outputs.size())];
  if (!chosen.empty() && world.injects("shared file deleted", 0.3)) {
    expected_files_.erase(world.shared_disk.all().at(chosen).writer);
    world.shared_disk.remove(chosen);
    world.deleted_files.insert(chosen);
  }
  if (!world.scenario.workflow.graph.is_plain()) return false;
  const bool edits_output = !chosen.empty() && world.injects("output edited", 0.2);
  if (edits_output) write(chosen);
  const bool edits_source = world.injects("source edited", 0.2);
  if (edits_source)
    world.shared_disk.write("source", {.is_whole = true, .source_version = ++world.source_version});
  world.was_edited |= edits_output || edits_source;
  return edits_output || edits_source;
}

void SimulatedUser::clean_stale_files(const Workspace& workspace, const TaskResults::Scope& scope) {
  const Resumption start(std::make_shared<Workflow>(world_->scenario.workflow), workspace, scope,
                         RerunAssumptions::with_local_files());
  keep_stale_files(workspace, StaleFiles(start.results(), start.decisions().ends).all(),
                   fmt::format("{}", world_->now.count()));
}

void SimulatedUser::require_no_file_lost() const {
  std::set<int> missing = expected_files_;
  for (const auto& [path, content] : world_->shared_disk.all()) missing.erase(content.writer);
  require(missing.empty(), "a file that the user wrote", "is gone");
}

}  // namespace weft::test
