#include "app/project/project.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include "base/os/state_folder.hpp"
#include "base/paths.hpp"
#include "runtime/disk/hash.hpp"
#include "runtime/disk/walk.hpp"
#include "weft/base/input_error.hpp"

namespace weft::app {

namespace {

os::Path store_elsewhere(const os::Path& folder) {
  return state_folder() / "records" / fmt::format("{:016x}", hash_text(0, folder.native()));
}

os::Path store_for(const os::Path& folder, bool is_read_only) {
  const os::Path own = folder / kStoreFolder;
  const bool is_writable = access((os::exists_after_refresh(own) ? own : folder).c_str(), W_OK) == 0;
  return is_writable && !is_read_only ? own : store_elsewhere(folder);
}

}  // namespace

Project::Project(const os::Path& folder, Observer& observer, bool is_read_only)
    : observer_(&observer),
      folder_(folder),
      store_(store_for(folder, is_read_only)),
      disk_(folder, {}, [this] { confirm_(); }),
      record_folder_(store_ / "record") {}

os::Path Project::folder_around(const os::Path& start) {
  for (os::Path folder = start;; folder = folder.parent_path()) {
    if (os::exists_after_refresh(store_for(folder, false) / "record")) return folder;
    if (!folder.has_relative_path())
      throw InputError(fmt::format(
          "no workflow in {} or a folder above it has run; go to the workflow's folder", start.native()));
  }
}

void Project::make_store() const try {
  std::filesystem::create_directories(store_);
  if (!std::filesystem::exists(store_ / ".gitignore")) os::replace_file(store_ / ".gitignore", "*\n");
} catch (const std::system_error& failure) {
  throw InputError(
      fmt::format("cannot keep the record of results in {}: {}", store_.native(), failure.code().message()));
}

std::string Project::path_of(const os::Path& absolute) const { return normal_path(folder_, absolute); }

void Project::read_record() {
  record_ = record_folder_.read();
  for (const std::string& name : record_.damaged_files())
    observer_->on_warning(fmt::format("{} is damaged; the tasks that it no longer tells of count as not done",
                                      (record_folder_.path() / name).native()));
}

void Project::save_record() {
  if (!record_.has_unwritten()) return;
  make_store();
  record_folder_.write_changes(record_);
}

}  // namespace weft::app
