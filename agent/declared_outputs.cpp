#include "weft/agent/declared_outputs.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include "weft/courier/local_folder.hpp"

namespace weft {
namespace {

std::optional<std::filesystem::file_time_type> written_at(const os::Path& path) {
  std::error_code missing;
  const auto time = std::filesystem::last_write_time(path, missing);
  return missing ? std::nullopt : std::optional(time);
}

/// On a file system that keeps no birth times, nothing counts as made.
bool is_left_by(const wire::StartTask::Earlier& attempt, const os::Path& path) {
  struct statx facts{};
  if (statx(AT_FDCWD, path.c_str(), AT_SYMLINK_NOFOLLOW, STATX_TYPE | STATX_MTIME | STATX_BTIME, &facts) != 0)
    return false;
  const auto seconds = [](const statx_timestamp& time) {
    return static_cast<double>(time.tv_sec) + (time.tv_nsec / 1e9);
  };
  const bool was_made = (facts.stx_mask & STATX_BTIME) != 0 && seconds(facts.stx_btime) >= attempt.start();
  if (attempt.has_success()) return was_made && seconds(facts.stx_mtime) <= attempt.success();
  return was_made || (S_ISREG(facts.stx_mode) && seconds(facts.stx_mtime) >= attempt.start());
}

}  // namespace

void DeclaredOutputs::remove(const os::Path& path) const {
  if (!lease_->has_lapsed()) os::remove_tree(path);
}

void DeclaredOutputs::prepare(std::string declared, os::Path path, const wire::StartTask& order) {
  const bool is_local = in_local_folder(local_folder_, declared).has_filename() && path != local_folder_;
  if ((is_local && order.clears_local()) ||
      std::ranges::any_of(order.earlier(), [&](const auto& attempt) { return is_left_by(attempt, path); }))
    remove(path);
  std::filesystem::create_directories(path.parent_path());
  const auto before = written_at(path);
  outputs_.push_back({std::move(declared), std::move(path), before, order.keeps_shared() && !is_local});
}

void DeclaredOutputs::detach_local_links() const {
  namespace fs = std::filesystem;
  const auto holds = [](const os::Path& folder, const os::Path& path) {
    return path.native().starts_with(folder.native() + '/');
  };
  for (const Output& output : outputs_) {
    if (in_local_folder(local_folder_, output.declared).empty() || !fs::is_symlink(output.path)) continue;
    const os::Path target = fs::canonical(output.path);
    if (!holds(fs::canonical(local_folder_), target) ||
        holds(target, fs::canonical(output.path.parent_path()) / ""))
      continue;
    fs::remove(output.path);
    fs::copy(
        target, output.path,
        fs::copy_options::recursive | fs::copy_options::copy_symlinks | fs::copy_options::create_hard_links);
  }
}

std::vector<std::int64_t> DeclaredOutputs::sizes() const {
  std::vector<std::int64_t> all;
  all.reserve(outputs_.size());
  for (const Output& output : outputs_) all.push_back(os::size_on_disk(output.path));
  return all;
}

std::optional<std::string> DeclaredOutputs::first_missing() const {
  for (const Output& output : outputs_) {
    if (!written_at(output.path)) return output.declared;
  }
  return std::nullopt;
}

std::optional<std::string> DeclaredOutputs::first_untouched() const {
  std::error_code ignored;
  for (const Output& output : outputs_) {
    if (output.written_before && written_at(output.path) == output.written_before &&
        std::filesystem::is_regular_file(std::filesystem::symlink_status(output.path, ignored))) {
      return output.declared;
    }
  }
  return std::nullopt;
}

std::optional<std::string> DeclaredOutputs::remove_written() const {
  std::optional<std::string> first;
  std::error_code ignored;
  for (const Output& output : outputs_) {
    if (output.outlasts_failure || written_at(output.path) == output.written_before) continue;
    if (output.written_before && !std::filesystem::is_regular_file(output.path, ignored)) continue;
    remove(output.path);
    if (!first) first = output.declared;
  }
  return first;
}

}  // namespace weft
