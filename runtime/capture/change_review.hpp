#pragma once

#include <functional>

#include "runtime/capture/folder_state.hpp"
#include "runtime/capture/job_mentions.hpp"

namespace weft::capture {

/// One sbatch of a pipeline that a resume may go on from, or its script.
struct PastGroup {
  const CapturedJobs* jobs = nullptr;
  const CapturedJobs::Group* group = nullptr;
  JobMentions mentions;
};

/// Compares two looks at a pipeline's files, and says which completed jobs the changes may have touched. weft
/// cannot see what a job reads, so a change touches every job unless something rules that out.
class ChangeReview {
 public:
  /// Says whether a file has the content that it had at the earlier look.
  using HasSameContent = std::function<bool(const std::string& path)>;

  /// The first three must outlive it, and both looks must be whole.
  ChangeReview(const Look& before, const FolderState& now, const std::vector<PastGroup>& groups,
               const HasSameContent& has_same_content);

  /// Gives a file whose change may have touched the job, or null.
  const std::string* change_that_touches(const JobMentions& mentions, const Progress& job) const;
  /// Gives the value for the file's `made`.
  double time_made(const std::string& path) const;

 private:
  /// A change, and the jobs that it touches whatever they mention.
  struct Reach {
    double time = 0;
    std::string path;
  };

  void review_while_running(const SeenFile* was, const SeenFile& file);
  /// One of the two may be null.
  void review_while_stopped(const SeenFile* was, const SeenFile* file);
  bool may_be_pipelines_write(const SeenFile& file) const;
  const std::string* file_changed_since(const JobMentions::Path& path, const Progress& job) const;

  const Look* before_;
  const FolderState* now_;
  const std::vector<PastGroup>* groups_;
  std::set<std::string> scripts_of_jobs_;
  std::map<std::string, double> made_;
  /// The files that got another content while the run went on, each with the time.
  std::map<std::string, double> written_;
  /// These touch the jobs that started before that time, and those that ended after it.
  std::optional<Reach> started_before_;
  std::optional<Reach> ended_after_;
  /// These touch the jobs that may mean them, and those that name them.
  std::vector<std::string> changed_scripts_;
  std::vector<std::string> changed_outputs_;
};

}  // namespace weft::capture
