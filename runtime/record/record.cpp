#include "runtime/record/record.hpp"

#include <algorithm>
#include <set>

#include "runtime/journal/framing.hpp"
#include "weft/base/input_error.hpp"

namespace weft {

namespace {

using results::Frame;
using results::Result;

results::Header header_of(const Record::File& file) {
  if (file.bytes.starts_with("weft record ") && file.bytes.size() >= kRecordHeader.size() &&
      !file.bytes.starts_with(kRecordHeader))
    throw InputError("a newer weft wrote the record of this folder's results; use that one");
  constexpr std::size_t kEnough = 1U << 16U;
  Frame first;
  const auto take_first = [&](std::string_view bytes) {
    if (!first.has_header()) first.ParseFromArray(bytes.data(), static_cast<int>(bytes.size()));
  };
  try {
    journal::read_frames(std::string_view(file.bytes).substr(0, kEnough), take_first, kRecordHeader);
  } catch (const InputError&) {
    return first.header();
  }
  return first.header();
}

}  // namespace

Record::Record(const std::vector<File>& files, std::uint64_t clock) : sequence_(clock) {
  std::map<std::pair<std::uint64_t, std::string_view>, const File*> in_order;
  std::set<std::string> replaced;
  for (const File& file : files) {
    const results::Header header = header_of(file);
    in_order[{header.order(), file.name}] = &file;
    replaced.insert(header.replaces().begin(), header.replaces().end());
    last_order_ = std::max(last_order_, header.order());
    file_names_.push_back(file.name);
  }
  for (const auto& [order, file] : in_order) {
    if (!replaced.contains(file->name)) read(*file);
  }
}

void Record::read(const File& file) try {
  Frame& frame = *google::protobuf::Arena::CreateMessage<Frame>(arena_.get());
  const auto take = [&](std::string_view bytes) {
    if (!frame.ParseFromArray(bytes.data(), static_cast<int>(bytes.size())))
      throw InputError("it is damaged");
    apply(frame);
    ++frames_read_;
  };
  journal::read_frames(file.bytes, take, kRecordHeader);
} catch (const InputError&) {
  damaged_.push_back(file.name);
}

void Record::apply(Frame& frame) {
  if (!frame.ended().empty()) open_.erase(frame.ended());
  if (frame.has_header()) header_ = frame.header();
  if (frame.has_forgotten()) results_.erase(frame.forgotten());
  if (frame.has_seen()) seen_[frame.seen().path()] = frame.seen();
  if (frame.has_began()) {
    const results::Began& began = frame.began();
    if (const auto earlier = results_.find(began.key()); earlier != results_.end() && !began.is_remake()) {
      earlier->second->set_state(Result::UNFINISHED);
      if (!began.continues_loop()) earlier->second->clear_iterations();
    }
    OpenAttempt& open = open_[began.plan().attempt()];
    open = {std::move(*frame.mutable_began()), header_};
  }
  if (const auto open = frame.has_patience() ? open_.find(frame.patience().attempt()) : open_.end();
      open != open_.end())
    open->second.began.set_patience_seconds(frame.patience().seconds());
  if (!frame.has_result()) return;
  const auto [entry, is_new] = results_.try_emplace(frame.result().key());
  if (is_new) {
    entry->second = frame.unsafe_arena_release_result();
    if (frame.GetArena() == nullptr) arena_->Own(entry->second);
  } else {
    *entry->second = std::move(*frame.mutable_result());
  }
  const Result& result = *entry->second;
  sequence_ = std::max({sequence_, result.ended(), result.written()});
  if (places_) index(result);
  for (int output = 0; !seen_.empty() && output < result.outputs_size(); ++output) {
    for (const files::FileState& file : result.outputs(output).files()) seen_.erase(file.path());
  }
}

void Record::add(Frame& frame) {
  journal::append_frame(unwritten_, frame.SerializeAsString());
  apply(frame);
}

const Result* Record::find(std::uint64_t key) const {
  const auto found = results_.find(key);
  return found == results_.end() ? nullptr : found->second;
}

void Record::index(const Result& result) const {
  std::map<std::string, Place>& places = places_ ? *places_ : places_.emplace();
  for (int output = 0; output < result.outputs_size(); ++output) {
    for (const files::FileState& file : result.outputs(output).files()) {
      Place& place = places[file.path()];
      if (result.written() >= place.written) place = {result.key(), result.written(), output};
    }
  }
}

const std::map<std::string, Record::Place>& Record::places() const {
  if (places_) return *places_;
  const std::map<std::string, Place>& places = places_.emplace();
  for (const Result& result : results()) index(result);
  return places;
}

std::optional<Record::Owner> Record::owner_at(const std::string& path, const Place& place) const {
  const Result* const result = find(place.key);
  if (result == nullptr || place.output >= result->outputs_size()) return std::nullopt;
  const auto& files = result->outputs(place.output).files();
  const auto file = std::ranges::lower_bound(
      files, path, {}, [](const files::FileState& any) -> const std::string& { return any.path(); });
  return file != files.end() && file->path() == path ? std::optional(Owner{result, &*file}) : std::nullopt;
}

std::optional<Record::Owner> Record::owner_of(const std::string& path) const {
  const auto place = places().find(path);
  return place == places().end() ? std::nullopt : owner_at(path, place->second);
}

std::vector<Record::Owner> Record::owners_under(const std::string& path) const {
  std::vector<Owner> owners;
  if (const auto own = owner_of(path)) owners.push_back(*own);
  const std::string start = path == "." ? "" : path + '/';
  for (auto place = places().lower_bound(start); place != places().end() && place->first.starts_with(start);
       ++place) {
    if (const auto owner = owner_at(place->first, place->second)) owners.push_back(*owner);
  }
  return owners;
}

bool Record::has_results_of(const std::string& workflow) const {
  return std::ranges::any_of(results_,
                             [&](const auto& entry) { return entry.second->workflow() == workflow; });
}

const files::FileState* Record::last_seen(const std::string& path) const {
  if (const auto seen = seen_.find(path); seen != seen_.end()) return &seen->second;
  const auto owner = owner_of(path);
  return owner ? owner->file : nullptr;
}

void Record::begin(results::Began began) {
  Frame frame;
  *frame.mutable_began() = std::move(began);
  add(frame);
}

void Record::grant_patience(const std::string& attempt, double seconds) {
  Frame frame;
  frame.mutable_patience()->set_attempt(attempt);
  frame.mutable_patience()->set_seconds(seconds);
  add(frame);
}

void Record::put(Result result, const std::string& attempt) {
  Frame frame;
  *frame.mutable_result() = std::move(result);
  frame.set_ended(attempt);
  add(frame);
}

void Record::end(const std::string& attempt) {
  Frame frame;
  frame.set_ended(attempt);
  add(frame);
}

void Record::forget(std::uint64_t key) {
  Frame frame;
  frame.set_forgotten(key);
  add(frame);
}

void Record::see(const files::FileState& file) {
  Frame frame;
  *frame.mutable_seen() = file;
  add(frame);
}

std::string Record::start_file(const std::string& run, std::uint64_t inode) {
  Frame frame;
  frame.mutable_header()->set_order(++last_order_);
  frame.mutable_header()->set_run(run);
  frame.mutable_header()->set_inode(inode);
  std::string bytes(kRecordHeader);
  journal::append_frame(bytes, frame.SerializeAsString());
  apply(frame);
  return bytes;
}

bool Record::is_worth_compacting() const {
  constexpr std::size_t kMostFiles = 8;
  return file_names_.size() > kMostFiles ||
         (file_names_.size() > 1 && frames_read_ > 3 * (results_.size() + seen_.size()));
}

std::string Record::compacted(const std::function<bool(const std::string&)>& exists) {
  std::string bytes(kRecordHeader);
  Frame frame;
  frame.mutable_header()->set_order(++last_order_);
  *frame.mutable_header()->mutable_replaces() = {file_names_.begin(), file_names_.end()};
  journal::append_frame(bytes, frame.SerializeAsString());
  for (const Result& result : results()) {
    *frame.mutable_result() = result;
    journal::append_frame(bytes, frame.SerializeAsString());
  }
  for (const auto& [path, file] : seen_) {
    *frame.mutable_seen() = file;
    if (exists(path)) journal::append_frame(bytes, frame.SerializeAsString());
  }
  unwritten_.clear();
  return bytes;
}

}  // namespace weft
