#include "runtime/capture/capture_log.hpp"

#include <algorithm>
#include <random>

#include <fmt/core.h>

#include "runtime/journal/framing.hpp"
#include "weft/base/input_error.hpp"

namespace weft::capture {
namespace {

constexpr std::string_view kHeader = "weft captured 1\n";

}  // namespace

CaptureLog::CaptureLog(const os::Path& file) try {
  if (!os::exists_after_refresh(file)) return;
  const auto on_frame = [&](std::string_view frame) {
    Entry entry;
    if (!entry.ParseFromArray(frame.data(), static_cast<int>(frame.size())))
      throw InputError("an entry is damaged");
    apply(std::move(entry));
  };
  whole_bytes_ = journal::read_frames(os::read_file(file), on_frame, kHeader);
} catch (const InputError& damage) {
  throw InputError(fmt::format("cannot read {}: {}", file.native(), damage.what()));
}

const std::deque<CapturedJobs>& CaptureLog::starts_of(const std::string& driver) const {
  static const std::deque<CapturedJobs> kNone;
  const auto found = starts_.find(driver);
  return found == starts_.end() ? kNone : found->second;
}

const CapturedJobs* CaptureLog::latest_of(const std::string& driver) const {
  const std::deque<CapturedJobs>& starts = starts_of(driver);
  return starts.empty() || starts.back().jobs().empty() ? nullptr : &starts.back();
}

std::vector<std::string> CaptureLog::drivers() const {
  std::vector<std::string> names;
  for (const auto& [name, starts] : starts_) {
    if (latest_of(name) != nullptr) names.push_back(name);
  }
  return names;
}

JobId CaptureLog::unused_ids(std::size_t count) {
  // Runs know nothing of each other, and their jobs name files after their ids.
  constexpr JobId kBlocks = 900'000;
  constexpr JobId kBlockSize = 1000;
  if (next_id_ == 0) next_id_ = kLeastId + (std::random_device()() % kBlocks * kBlockSize);
  return std::exchange(next_id_, next_id_ + count);
}

std::uint32_t CaptureLog::number_of(const std::string& text) {
  if (!numbers_.contains(text)) {
    Entry entry;
    entry.set_text(text);
    add(std::move(entry));
  }
  return numbers_.at(text);
}

void CaptureLog::add(Entry entry) {
  journal::append_frame(unwritten_, entry.SerializeAsString());
  apply(std::move(entry));
}

void CaptureLog::apply(Entry entry) {
  if (entry.has_text()) {
    numbers_.emplace(texts_.emplace_back(std::move(*entry.mutable_text())), numbers_.size());
    return;
  }
  std::deque<CapturedJobs>& starts = starts_[entry.driver()];
  if (entry.has_opened()) return void(starts.emplace_back(entry.opened()));
  if (starts.empty()) throw InputError("an entry comes before its driver's start");
  if (entry.has_changed()) starts.back().change(entry.changed().id(), entry.changed().progress());
  if (entry.has_redirected())
    starts.back().redirect(entry.redirected().id(), entry.redirected().dependency());
  if (!entry.has_submitted()) return;
  const Submitted& submitted = entry.submitted();
  next_id_ = std::max<JobId>(next_id_, submitted.id() + std::max(submitted.submission().indices_size(), 1));
  starts.back().add(std::move(*entry.mutable_submitted()));
}

void CaptureLog::mend(const os::Path& file) const {
  // This makes a new file, so that a coordinator that only seemed dead cannot write to it.
  // Only the owner may read it, as the jobs' variables may hold passwords.
  replace_private_file(file, whole_bytes_ == 0 ? std::string(kHeader) : os::read_file(file, whole_bytes_));
}

void replace_private_file(const os::Path& file, std::string_view bytes) {
  const os::PrivateFolder folder(file.parent_path());
  const os::Path draft = folder.path() / file.filename();
  os::replace_file(draft, bytes);
  std::filesystem::permissions(draft,
                               std::filesystem::perms::owner_read | std::filesystem::perms::owner_write);
  std::filesystem::rename(draft, file);
  os::sync_folder_of(file);
}

}  // namespace weft::capture
