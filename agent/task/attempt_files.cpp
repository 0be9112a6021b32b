#include "agent/task/attempt_files.hpp"

#include <algorithm>

#include <unistd.h>

#include "base/paths.hpp"
#include "runtime/attempt/attempt_ended.hpp"
#include "runtime/wire/order_commands.hpp"
#include "weft/model/local_path.hpp"

namespace weft::agent {

AttemptFiles::AttemptFiles(const wire::StartTask& order, const TaskEnvironment& environment,
                           SharedFiles& shared)
    : order_(&order), environment_(&environment), shared_(&shared) {}

void AttemptFiles::read_commands() {
  const TaskCommands commands = wire::commands_of(*order_, environment_->resolve(""));
  names_ = commands.names(shared_->disk);
  for (const files::FileState& known : order_->input_plan().known()) shared_->digests.remember(known);
  watch_.emplace(shared_->disk, shared_->versions, order_->input_plan(),
                 std::vector(order_->outputs().begin(), order_->outputs().end()), commands, names_);
}

void AttemptFiles::note_inputs() {
  if (watch_) watch_->begin();
  lists_ = shared_->lists.write(*order_, *environment_);
}

std::optional<std::string> AttemptFiles::first_missing_input() const {
  for (const files::InputPlan::Input& input : order_->input_plan().inputs()) {
    if (!input.is_required() || access(environment_->resolve(input.path()).c_str(), F_OK) == 0) continue;
    if (os::exists_after_refresh(environment_->resolve(input.path()))) continue;
    if (!input.is_pattern() || shared_->disk.matches_of(input.path()).empty()) return input.path();
  }
  return std::nullopt;
}

std::optional<std::string> AttemptFiles::first_missing_output() const {
  for (const std::string& output : order_->outputs()) {
    const os::Path path = environment_->resolve(output);
    // A rank on another node may have written it.
    const bool exists = access(path.c_str(), F_OK) == 0 || os::exists_after_refresh(path);
    if (!exists && std::ranges::count(order_->updates(), output) == 0) return output;
  }
  return std::nullopt;
}

bool AttemptFiles::are_outputs_quick() const {
  constexpr std::int64_t kMostBytes = 1 << 20;
  constexpr std::int64_t kBytesForEachFile = 1 << 14;
  std::int64_t bytes = 0;
  for (const std::string& output : order_->outputs()) {
    const FileInfo info = shared_->disk.stat(output).value_or(FileInfo{});
    bytes += info.is_folder() ? kMostBytes + 1 : info.size + kBytesForEachFile;
  }
  return bytes <= kMostBytes;
}

std::uint64_t AttemptFiles::version_of_updates() const {
  // There is little time at the end of a job, so larger files are only sampled.
  constexpr std::int64_t kMostBytesRead = 1 << 24;
  std::uint64_t version = 0;
  for (const std::string& path : order_->updates()) {
    for (const files::FileState& file :
         shared_->digests.states_of(files_of_input(shared_->disk, path, false), kMostBytesRead))
      version += share_of(file);
  }
  return version;
}

void AttemptFiles::clear_outputs() {
  if (order_->has_checkpoint()) checkpoint_at_start_ = version_of_updates();
  backup_.emplace(shared_->disk, shared_->digests, shared_->store, order_->output_plan()).move_aside();
  for (const std::string& output : order_->outputs()) {
    if (is_node_local(output) && order_->clears_local()) os::remove_tree(environment_->resolve(output));
    if (const std::string_view folder = parent_of(output); !folder.empty())
      shared_->disk.make_folder(std::string(folder));
  }
}

void AttemptFiles::detach_local_links() const {
  namespace fs = std::filesystem;
  const auto holds = [](const os::Path& folder, const os::Path& path) {
    return path.native().starts_with(folder.native() + '/');
  };
  for (const std::string& output : order_->outputs()) {
    const os::Path path = environment_->resolve(output);
    if (!is_node_local(output) || !fs::is_symlink(path)) continue;
    const os::Path target = fs::canonical(path);
    if (!holds(fs::canonical(environment_->local_folder()), target) ||
        holds(target, fs::canonical(path.parent_path()) / ""))
      continue;
    fs::remove(path);
    fs::copy(
        target, path,
        fs::copy_options::recursive | fs::copy_options::copy_symlinks | fs::copy_options::create_hard_links);
  }
}

void AttemptFiles::add_local_outputs(files::Observed& observed) const {
  for (const std::string& path : order_->outputs()) {
    if (!is_node_local(path)) continue;
    files::Output& output = *observed.add_outputs();
    output.set_path(path);
    for (const files::FileState& file :
         shared_->digests.states_of(files_of_input(shared_->disk, path, false)))
      output.set_version(output.version() + share_of(file));
  }
}

void AttemptFiles::finish(wire::AttemptReport& report) {
  files::Observed observed;
  if (watch_) watch_->end(observed);
  const Outcome outcome = outcome_of(report.ended());
  observed.set_has_checkpoint(backup_ && order_->has_checkpoint() && outcome != Outcome::success &&
                              !completes_iteration(outcome) && version_of_updates() != checkpoint_at_start_);
  report.mutable_ended()->set_has_new_checkpoint(observed.has_checkpoint());
  if (backup_ && outcome == Outcome::success) {
    backup_->keep_new(observed);
    add_local_outputs(observed);
    for (const std::string& output : order_->outputs())
      report.mutable_ended()->add_output_sizes(os::size_on_disk(environment_->resolve(output)));
  } else if (backup_ && (completes_iteration(outcome) || observed.has_checkpoint())) {
    backup_->keep_iteration(observed);
  } else if (backup_) {
    const bool may_hold_input =
        watch_ && !order_->output_plan().outputs().empty() && watch_->has_lost_a_file();
    backup_->put_back(may_hold_input ? KeptFiles::Kind::lasting : KeptFiles::Kind::half_written, observed);
    for (const std::string& output : order_->outputs()) {
      if (is_node_local(output) && order_->iteration() == 0) os::remove_tree(environment_->resolve(output));
    }
  }
  for (const std::string& note : backup_ ? backup_->notes() : std::vector<std::string>())
    report.mutable_ended()->add_notes(note);
  for (files::FileState& file : shared_->digests.take_read()) *observed.add_seen() = std::move(file);
  *report.mutable_observed() = std::move(observed);
}

}  // namespace weft::agent
