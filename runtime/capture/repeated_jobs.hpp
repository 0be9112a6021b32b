#pragma once

#include <cmath>

#include "runtime/capture/capture_log.hpp"
#include "runtime/capture/written_files.hpp"

namespace weft::capture {

/// Recognises the jobs that a script or a job submits once more when it is started again, so that finished
/// ones need not run twice.
class RepeatedJobs {
 public:
  /// Sets the record's fingerprint, and which of its variables are the pipeline's own. The submission must
  /// still have its text and its environment.
  static void identify(Submitted& record, CaptureLog& log);

  /// The starts are those of one driver, and must outlive this.
  explicit RepeatedJobs(const std::deque<CapturedJobs>& starts) : starts_(&starts) {}

  /// Call this just before a submitter starts again.
  void note_files(WrittenFiles files) { files_ = std::move(files); }
  /// Gives the record the id of the job that it repeats, if there is one, and says how much of that is done.
  void recognise(Submitted& record);

 private:
  bool still_holds(const CapturedJobs& jobs, std::size_t place);
  void note_repeat_of(const Progress& job);
  const CapturedJobs& start_before() const { return (*starts_)[starts_->size() - 2]; }
  /// Gives, one by one, the groups of the start before that have this label.
  const CapturedJobs::Group* next_namesake(const std::string& label);
  bool may_read_changed_file(const CapturedJobs& jobs, const Submitted& record);
  void recognise_from_earlier_start(const CapturedJobs& jobs, const CapturedJobs::Group& group,
                                    Submitted& record);

  const std::deque<CapturedJobs>* starts_;
  std::optional<WrittenFiles> files_;
  std::map<std::string, std::deque<const CapturedJobs::Group*>> namesakes_;
  std::map<const CapturedJobs*, bool> has_succeeded_;
  std::map<const CapturedJobs*, std::set<std::string>> changed_names_;
  /// A job that had ended by then is to run again. Those that were submitted later may have read what it
  /// wrote.
  double first_repeated_end_ = HUGE_VAL;
};

}  // namespace weft::capture
