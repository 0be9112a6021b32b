#include "runtime/journal/journal_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include "runtime/journal/framing.hpp"
#include "runtime/journal/records.pb.h"
#include "runtime/journal/replay.hpp"

namespace weft::journal {
namespace {

Replayed replay_file(const os::Path& path, std::string_view bytes) try {
  return replay(bytes);
} catch (const InputError& damage) {
  throw InputError(fmt::format("cannot read {}: {}", path.native(), damage.what()));
}

RunStatus read_and_mend(const os::Path& path, const RunLock& run_lock) {
  const std::string bytes = os::read_file(path);
  auto [status, whole] = replay_file(path, bytes);
  // This makes a new file, so that a coordinator that only seemed dead cannot write to it.
  if (whole == 0 || whole < bytes.size() || run_lock.follows_crash())
    os::replace_file(path, whole == 0 ? kHeader : std::string_view(bytes).substr(0, whole));
  return std::move(status);
}

}  // namespace

void create(const os::Path& path, const Record& first) {
  std::string bytes(kHeader);
  append_frame(bytes, first.SerializeAsString());
  os::Fd file = os::open_file(path, O_WRONLY | O_CREAT | O_EXCL);
  os::write_all(file.get(), bytes, path.native());
  os::sync_and_close(std::move(file), path.native());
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

bool ends_in_success(const os::Path& path) try {
  const std::string bytes = os::read_file(path);
  std::string_view encoded;
  read_frames(bytes, [&](std::string_view record) { encoded = record; });
  Record last;
  return last.ParseFromArray(encoded.data(), static_cast<int>(encoded.size())) && last.has_ended() &&
         last.ended().state() == static_cast<std::uint32_t>(RunState::succeeded);
} catch (const InputError&) {
  return false;
}

OpenJournal::OpenJournal(const os::Path& path, RunLock& run_lock)
    : OpenJournal(path, run_lock, read_and_mend(path, run_lock)) {}

OpenJournal::OpenJournal(const os::Path& path, RunLock& run_lock, RunStatus status)
    : file_(path, [&run_lock] { run_lock.confirm(); }), writer_(file_, std::move(status)) {}

}  // namespace weft::journal
