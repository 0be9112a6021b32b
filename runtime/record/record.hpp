#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <ranges>
#include <unordered_map>
#include <utility>

#include "runtime/record/results.pb.h"

namespace weft {

inline constexpr std::string_view kRecordHeader = "weft record 1\n";

/// Which task made which file from what, for all the workflows of one folder. It is the sum of some files of
/// frames, each written by one process, and gathers the frames that this process is to add.
class Record {
 public:
  struct File {
    std::string name;
    std::string bytes;
  };

  struct OpenAttempt {
    results::Began began;
    /// Of the file that holds it.
    results::Header header;
  };

  struct Owner {
    const results::Result* result;
    const files::FileState* file;
  };

  /// What follows damage in a file is left out. Sequence numbers start from `clock` at least. Throws an
  /// InputError for a file of a newer weft.
  explicit Record(const std::vector<File>& files = {}, std::uint64_t clock = 0);

  /// Null if there is none. It lasts until that key is forgotten.
  const results::Result* find(std::uint64_t key) const;
  auto results() const {
    return results_ | std::views::values |
           std::views::transform(
               [](const results::Result* result) -> const results::Result& { return *result; });
  }
  bool empty() const { return results_.empty(); }
  /// By the name of the workflow's file.
  bool has_results_of(const std::string& workflow) const;
  /// The task that last wrote the file.
  std::optional<Owner> owner_of(const std::string& path) const;
  /// The same for the path and all under it, sorted.
  std::vector<Owner> owners_under(const std::string& path) const;
  /// As an input or an output; null if never.
  const files::FileState* last_seen(const std::string& path) const;
  /// By name. Their outputs may be half written, and the old ones moved aside.
  const std::map<std::string, OpenAttempt>& open_attempts() const { return open_; }

  std::uint64_t next_sequence() { return ++sequence_; }
  void begin(results::Began began);
  /// It ends the attempt, if one is named.
  void put(results::Result result, const std::string& attempt = {});
  void end(const std::string& attempt);
  void forget(std::uint64_t key);
  void see(const files::FileState& file);

  /// The start of a file for this process's frames.
  std::string start_file(const std::string& run, std::uint64_t inode);
  bool has_unwritten() const { return !unwritten_.empty(); }
  std::string take_unwritten() { return std::exchange(unwritten_, {}); }

  /// The names of the files that it was made from, and of those among them that are damaged.
  const std::vector<std::string>& file_names() const { return file_names_; }
  const std::vector<std::string>& damaged_files() const { return damaged_; }
  /// Most of its frames are outdated, or it has many files.
  bool is_worth_compacting() const;
  /// One file that replaces all. No attempt may be open. It keeps the inputs for which `exists` holds.
  std::string compacted(const std::function<bool(const std::string&)>& exists);

 private:
  struct Place {
    std::uint64_t key = 0;
    std::uint64_t written = 0;
    int output = 0;
  };

  void read(const File& file);
  void apply(results::Frame& frame);
  void add(results::Frame& frame);
  void index(const results::Result& result) const;
  const std::map<std::string, Place>& places() const;
  std::optional<Owner> owner_at(const std::string& path, const Place& place) const;

  /// It owns the results. To free 100,000 of them one by one would take a quarter of an idle resume.
  std::unique_ptr<google::protobuf::Arena> arena_ = std::make_unique<google::protobuf::Arena>();
  std::unordered_map<std::uint64_t, results::Result*> results_;
  std::unordered_map<std::string, files::FileState> seen_;
  std::map<std::string, OpenAttempt> open_;
  /// By path. Most resumes never need it, so it is made on first use.
  mutable std::optional<std::map<std::string, Place>> places_;
  /// Of the file being read or written.
  results::Header header_;
  std::uint64_t last_order_ = 0;
  std::uint64_t sequence_ = 0;
  std::size_t frames_read_ = 0;
  std::vector<std::string> file_names_;
  std::vector<std::string> damaged_;
  std::string unwritten_;
};

}  // namespace weft
