#include "client/tasks/record.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/os/matches.hpp"
#include "base/os/state_folder.hpp"
#include "client/tasks/encoding.hpp"
#include "weft/base/input_error.hpp"

namespace weft::client {
namespace {

constexpr std::string_view kRecordHeading = "weft sent 1\n";

os::Path records_folder() { return state_folder() / "sent"; }

os::Path file_of(const std::string& id, const std::string& extension = ".job") {
  if (id.find('/') != std::string::npos) throw InputError("'" + id + "' is not the id of a job");
  return records_folder() / (id + extension);
}

os::Path file_of_host(std::string name) {
  std::ranges::replace(name, '/', '_');
  return file_of(name, ".host");
}

template <class Value>
Value read_stored(const os::Path& file) try {
  const std::string bytes = os::read_file(file);
  if (!bytes.starts_with(kRecordHeading))
    throw InputError(file.native() + " is damaged, or was written by a newer weft");
  return decode<Value>(bytes.substr(kRecordHeading.size()));
} catch (const nlohmann::json::exception&) {
  throw InputError(file.native() + " is damaged");
}

std::optional<Record> try_to_read(const std::string& id) try {
  return Record::read(id);
} catch (const std::runtime_error&) {
  return std::nullopt;
}

}  // namespace

Record Record::read(const std::string& id) {
  if (!std::filesystem::exists(file_of(id)))
    throw InputError("no job '" + id + "' was sent from this machine");
  return read_stored<Record>(file_of(id));
}

std::vector<std::string> Record::ids() {
  std::vector<std::string> found;
  for (const os::Path& file : os::matches_in(records_folder(), "*.job")) found.push_back(file.stem());
  return found;
}

std::vector<Record> Record::all() {
  std::vector<Record> records;
  for (const std::string& id : ids()) {
    if (auto record = try_to_read(id)) records.push_back(std::move(*record));
  }
  std::ranges::sort(records, {}, &Record::sent_at);
  return records;
}

void Record::save() const {
  os::replace_file(file_of(id), std::string(kRecordHeading) + encode(*this));
  fsync(os::open_file(records_folder(), O_RDONLY).get());
}

void Record::erase() const {
  for (const char* extension : {".job", ".lock"}) std::filesystem::remove(file_of(id, extension));
}

Progress Record::progress() const {
  Progress progress{id, bundle.name, host.name, state, run, bundle.results, {}, remarks, trouble};
  for (const auto& [name, stamp] : fetched) progress.fetched.push_back(name);
  return progress;
}

void remember_host(const Host& host) {
  os::replace_file(file_of_host(host.name), std::string(kRecordHeading) + encode(host));
}

Host recall_host(const std::string& name) {
  const os::Path file = file_of_host(name);
  return std::filesystem::exists(file) ? read_stored<Host>(file) : Host{name};
}

RecordLock::RecordLock(const std::string& id, IfTaken if_taken) {
  std::filesystem::create_directories(records_folder());
  file_ = os::open_file(file_of(id, ".lock"), O_RDWR | O_CREAT);
  is_held_ =
      TEMP_FAILURE_RETRY(flock(file_.get(), if_taken == IfTaken::wait ? LOCK_EX : LOCK_EX | LOCK_NB)) == 0;
  if (!is_held_ && errno != EWOULDBLOCK) os::throw_errno("cannot lock " + file_of(id, ".lock").native());
}

}  // namespace weft::client
