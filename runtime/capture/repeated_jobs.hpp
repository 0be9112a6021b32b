#pragma once

#include <cmath>

#include "runtime/capture/file_watch.hpp"

namespace weft::capture {

/// Recognises the jobs that a script or a job submits once more when it is started again, so that finished
/// ones need not run twice.
class RepeatedJobs {
 public:
  /// Sets the record's fingerprint, and which of its variables are the pipeline's own. The submission must
  /// still have its text and its environment.
  static void identify(Submitted& record, CaptureLog& log);

  /// The starts are those of one driver, and must outlive this. Without `files`, no job of an earlier start
  /// is reused.
  RepeatedJobs(const std::deque<CapturedJobs>& starts, const FileWatch* files)
      : starts_(&starts), earlier_(resumable_starts(starts, starts.size() - 1)), files_(files) {}

  /// Call this just before a job that has submitted others starts again.
  void note_files(FolderState files) { before_restart_ = std::move(files); }
  /// Gives the record the id of the job that it repeats, if there is one, and says how much of that is done.
  void recognise(Submitted& record);

 private:
  bool still_holds(const CapturedJobs& jobs, std::size_t place);
  bool are_files_intact(const CapturedJobs& jobs, std::size_t place) const;
  void note_repeat_of(const Progress& job);
  const CapturedJobs& start_before() const { return (*starts_)[starts_->size() - 2]; }
  /// Gives, one by one, the groups of the start before that have this label.
  const CapturedJobs::Group* next_namesake(const std::string& label);
  void recognise_from_earlier_start(const CapturedJobs& jobs, const CapturedJobs::Group& group,
                                    Submitted& record);

  const std::deque<CapturedJobs>* starts_;
  std::vector<const CapturedJobs*> earlier_;
  const FileWatch* files_;
  std::optional<FolderState> before_restart_;
  std::map<std::string, std::deque<const CapturedJobs::Group*>> namesakes_;
  /// A job that had ended by then is to run again. Those that were submitted later may have read what it
  /// wrote.
  double first_repeated_end_ = HUGE_VAL;
};

}  // namespace weft::capture
