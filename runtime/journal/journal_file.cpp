#include "weft/journal/journal_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include "records.pb.h"
#include "weft/journal/framing.hpp"
#include "weft/journal/replay.hpp"

namespace weft::journal {
namespace {

Replayed replay_file(const os::Path& path, std::string_view bytes) try {
  return replay(bytes);
} catch (const InputError& damage) {
  throw InputError(fmt::format("cannot read {}: {}", path.native(), damage.what()));
}

}  // namespace

void create(const os::Path& path, const Record& first) {
  std::string bytes(kHeader);
  append_frame(bytes, first.SerializeAsString());
  os::write_all(os::open_file(path, O_WRONLY | O_CREAT | O_EXCL).get(), bytes, path.native());
}

RunStatus read(const os::Path& path) { return replay_file(path, os::read_file(path)).status; }

std::string workflow_file_in(const os::Path& path) {
  constexpr std::size_t kEnough = 1U << 16U;
  Record first;
  try {
    read_frames(os::read_file(path, kEnough), [&](std::string_view record) {
      if (!first.has_created()) first.ParseFromArray(record.data(), static_cast<int>(record.size()));
    });
  } catch (const InputError&) {
    return first.created().workflow_file();
  }
  return first.created().workflow_file();
}

OpenJournal::OpenJournal(os::Path path, Claim& claim)
    : path_(std::move(path)), claim_(&claim), writer_(*this, open()), syncer_(Seconds{0.5}, [this] {
        if (unsynced_.exchange(false) && fdatasync(file_.get()) != 0) write_error_ = errno;
      }) {}

RunStatus OpenJournal::open() {
  const std::string bytes = os::read_file(path_);
  auto [status, whole] = replay_file(path_, bytes);
  // A new file, so that a coordinator that only seemed dead cannot write to it.
  if (whole == 0 || whole < bytes.size() || claim_->follows_crash())
    os::replace_file(path_, whole == 0 ? kHeader : std::string_view(bytes).substr(0, whole),
                     os::Durability::synced);
  file_ = os::open_file(path_, O_WRONLY | O_APPEND);
  return std::move(status);
}

void OpenJournal::append(std::string_view bytes) {
  claim_->confirm();
  if (const int error = write_error_)
    throw std::system_error(error, std::generic_category(), "cannot write " + path_.native());
  if (bytes.empty()) return;
  try {
    os::write_all(file_.get(), bytes, path_.native());
  } catch (const std::system_error& failure) {
    // Anything after a half-written record would turn a journal that is cut short into a damaged one.
    write_error_ = failure.code().value();
    throw;
  }
  unsynced_ = true;
}

void OpenJournal::sync() {
  if (fdatasync(file_.get()) != 0) write_error_ = errno;
  append({});
}

}  // namespace weft::journal
