#pragma once

#include "runtime/capture/change_review.hpp"
#include "weft/model/costs.hpp"

namespace weft::capture {

/// Looks at a pipeline's files when a run starts and when it stops, and so knows which completed jobs a
/// resume may reuse.
class FileWatch {
 public:
  /// The log must outlive it. `file` keeps the last look.
  FileWatch(const CaptureLog& log, Scope scope, os::Path file, std::uint64_t round);

  /// Call this before any script starts. It says why some completed jobs cannot be reused, if any cannot.
  std::string look_at_start();
  /// If it cannot finish in time, it leaves the last look as it is.
  void look_at_stop(Seconds longest = kNever);
  /// This one is brief, and is not kept.
  FolderState look_now() const;

  /// Whether the job's result holds, even after what the script has done since the start.
  bool is_reusable(const CapturedJobs::Job& job) const;

 private:
  std::optional<Look> load() const;
  void store(const Look& look) const;
  /// Gives nothing if time runs out.
  std::optional<std::vector<PastGroup>> read_groups(Seconds longest) const;
  Look look_after(const Look& before, Seconds longest);
  void add_roots(const std::vector<PastGroup>& groups);
  void find_reusable(const Look& before, const std::vector<PastGroup>& groups, const ChangeReview& review,
                     Look& look);
  void take_digests(const FolderState& start);
  bool has_first_content(const std::string& path) const;
  bool is_as_at_start(const FolderState& start, const std::string& path) const;

  const CaptureLog* log_;
  Scope scope_;
  os::Path file_;
  std::uint64_t round_;
  double start_time_;
  std::set<std::string> roots_;
  std::optional<FolderState> seen_;
  /// The reusable jobs, with the files that each names.
  std::unordered_map<std::uint64_t, std::vector<std::string>> reusable_;
  /// A script may write a job's input anew with the same content.
  std::map<std::string, std::optional<std::uint64_t>> digests_;
};

}  // namespace weft::capture
