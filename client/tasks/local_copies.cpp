#include "client/tasks/local_copies.hpp"

#include <algorithm>

namespace weft::client {

namespace {

/// Whether the run has sent or fetched this version. Gives nothing if it has no version of the file.
std::optional<bool> is_version_in(const Record& record, const FileStamp& local) {
  std::optional<bool> is_known;
  for (const auto* stamps : {&record.sent, &record.fetched}) {
    if (stamps->contains(local.name))
      is_known = is_known.value_or(false) || stamps->at(local.name).is_version(local);
  }
  return is_known;
}

}  // namespace

os::Path LocalCopies::make_room(const os::Path& path, const std::string& name) {
  const FileStamp local = FileStamp::of(path, name);
  const std::optional<bool> is_own = is_version_in(*record_, local);
  if (is_own.value_or(false)) return path;
  if (!others_) others_ = Record::all();
  bool is_changed =
      is_own.has_value() || std::chrono::nanoseconds(local.modified_nanoseconds) > record_->sent_at;
  for (const Record& other : *others_) {
    if (other.bundle.results != record_->bundle.results || !other.fetched.contains(name)) continue;
    if (other.fetched.at(name).is_version(local)) return path;
    is_changed = true;
  }
  if (is_changed) return path.native() + std::string(kRemoteSuffix);
  const os::Path kept = os::Path(record_->bundle.results) / ".weft" / "replaced" / record_->id / name;
  std::filesystem::create_directories(kept.parent_path());
  std::filesystem::rename(path, kept);
  return path;
}

}  // namespace weft::client
