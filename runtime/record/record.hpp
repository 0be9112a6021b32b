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

/// The record of results: which task made which file from what, for all the workflows of one folder. It is
/// loaded from files of frames, each written by one process. Changes are buffered as new frames for the
/// caller to write.
class Record {
 public:
  struct File {
    std::string name;
    std::string bytes;
  };

  struct OpenAttempt {
    results::Began began;
    /// The header of the file in which the attempt began.
    results::Header header;
  };

  struct Owner {
    const results::Result* result;
    const files::FileState* file;
  };

  /// A damaged file is read up to the damage. Sequence numbers start no lower than `clock`. Throws an
  /// InputError for a file that a newer weft wrote.
  explicit Record(const std::vector<File>& files = {}, std::uint64_t clock = 0);

  /// Gives null if there is no such result. The pointer is valid until the key is forgotten.
  const results::Result* find(std::uint64_t key) const;
  auto results() const {
    return results_ | std::views::values |
           std::views::transform(
               [](const results::Result* result) -> const results::Result& { return *result; });
  }
  bool empty() const { return results_.empty(); }
  /// `workflow` is the name of the workflow's file.
  bool has_results_of(const std::string& workflow) const;
  /// Gives the result of the task that last wrote the file.
  std::optional<Owner> owner_of(const std::string& path) const;
  /// Gives the owners of the path and of everything under it, sorted by path.
  std::vector<Owner> owners_under(const std::string& path) const;
  /// Gives the file's state when it was last read or written, or null if it never was.
  const files::FileState* last_seen(const std::string& path) const;
  /// The attempts that began and have not ended, by name. Their outputs may be half written, and the old
  /// files moved aside.
  const std::map<std::string, OpenAttempt>& open_attempts() const { return open_; }

  std::uint64_t next_sequence() { return ++sequence_; }
  void begin(results::Began began);
  void grant_patience(const std::string& attempt, double seconds);
  /// Stores the result, and ends the attempt if one is named.
  void put(results::Result result, const std::string& attempt = {});
  void end(const std::string& attempt);
  void forget(std::uint64_t key);
  void see(const files::FileState& file);

  /// Gives the first bytes of a new file for this process's frames.
  std::string start_file(const std::string& run, std::uint64_t inode);
  bool has_unwritten() const { return !unwritten_.empty(); }
  std::string take_unwritten() { return std::exchange(unwritten_, {}); }

  /// These give the names of the files that were loaded, and of those that were damaged.
  const std::vector<std::string>& file_names() const { return file_names_; }
  const std::vector<std::string>& damaged_files() const { return damaged_; }
  /// Whether most frames are outdated, or there are many files.
  bool is_worth_compacting() const;
  /// Gives the bytes of one file that replaces all the others. No attempt may be open. An input's state is
  /// kept only if `exists` is true of its path.
  std::string compacted(const std::function<bool(const std::string&)>& exists);

 private:
  /// Says which output of which result last wrote a path.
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

  /// The arena owns the results. Freeing 100,000 of them one by one would take a quarter of the time of a
  /// resume that has nothing to run.
  std::unique_ptr<google::protobuf::Arena> arena_ = std::make_unique<google::protobuf::Arena>();
  std::unordered_map<std::uint64_t, results::Result*> results_;
  std::unordered_map<std::string, files::FileState> seen_;
  std::map<std::string, OpenAttempt> open_;
  /// The index by path. Most resumes never need it, so it is built on first use.
  mutable std::optional<std::map<std::string, Place>> places_;
  /// The header of the file that is being read or written.
  results::Header header_;
  std::uint64_t last_order_ = 0;
  std::uint64_t sequence_ = 0;
  std::size_t frames_read_ = 0;
  std::vector<std::string> file_names_;
  std::vector<std::string> damaged_;
  std::string unwritten_;
};

}  // namespace weft
