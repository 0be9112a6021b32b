#include "agent/transfer/saved_files.hpp"

#include <mutex>
#include <set>

#include <fcntl.h>
#include <fmt/core.h>

#include "agent/transfer/local_folders.hpp"

namespace weft::agent {
namespace {

void sync_tree(const os::Path& folder) {
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
    if (entry.is_regular_file() && !entry.is_symlink())
      os::sync_and_close(os::open_file(entry, O_RDONLY), entry.path().native());
  }
}

/// A durable copy is synced, so that it outlives this node.
void copy_whole(const os::Path& from, const os::Path& to, const os::Path& drafts, bool is_durable) {
  namespace fs = std::filesystem;
  fs::create_directories(to.parent_path());
  const os::PrivateFolder draft(drafts);
  fs::copy(from, draft.path() / "copy", fs::copy_options::recursive | fs::copy_options::copy_symlinks);
  if (is_durable) sync_tree(draft.path());
  os::remove_tree(to);
  fs::rename(draft.path() / "copy", to);
}

}  // namespace

std::string SavedFiles::save(const Paths& paths) const {
  std::string trouble;
  for (const std::string& path : std::set(paths.begin(), paths.end())) try {
      copy_whole(in_local_folder(local_folder_, path), in_local_folder(saved_folder_, path), saved_folder_,
                 true);
    } catch (const std::system_error& failure) {
      trouble = fmt::format("cannot save '{}': {}", path, failure.code().message());
    }
  return trouble;
}

std::string SavedFiles::restore(const Paths& paths) const {
  static std::mutex one_at_a_time;
  const std::lock_guard lock(one_at_a_time);
  for (const std::string& path : paths) try {
      const os::Path saved = in_local_folder(saved_folder_, path);
      const os::Path local = in_local_folder(local_folder_, path);
      if (std::filesystem::is_symlink(local) || std::filesystem::exists(local)) continue;
      os::exists_after_refresh(saved);
      copy_whole(saved, local, local_folder_.parent_path(), false);
    } catch (const std::system_error& failure) {
      return fmt::format("cannot bring '{}' from the run folder: {}", path, failure.code().message());
    }
  return {};
}

}  // namespace weft::agent
