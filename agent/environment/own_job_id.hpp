#pragma once

#include <set>

#include "agent/environment/task_environment.hpp"
#include "runtime/command/command_names.hpp"

namespace weft::agent {

/// Gives an attempt a SLURM_JOB_ID of its own where it needs one. Otherwise a script that makes and removes
/// `scratch/$SLURM_JOB_ID` would remove all of scratch outside a job, and its neighbours' files inside one.
class OwnJobId {
 public:
  /// `names` are those of the order's commands. It makes the attempt's part of any folder that the site has
  /// made for the job, and throws a std::system_error if it cannot.
  OwnJobId(const wire::StartTask& order, const CommandNames& names, const TaskEnvironment& environment,
           const Disk& disk);
  OwnJobId(const OwnJobId&) = delete;
  OwnJobId& operator=(const OwnJobId&) = delete;
  /// Moves what is left in those parts into the job's folder, so that the site removes it with that.
  ~OwnJobId();

  /// Each is NAME=value. There are none if the job's id will do.
  const std::vector<std::string>& variables() const { return variables_; }

 private:
  /// A folder whose name has the job's id between these two parts.
  struct JobFolder {
    std::string before;
    std::string after;

    os::Path for_id(const std::string& id) const { return before + id + after; }
    auto operator<=>(const JobFolder&) const = default;
  };

  void choose(const wire::StartTask& order, const CommandNames& names, const TaskEnvironment& environment,
              const Disk& disk);
  void choose_in_job(const wire::StartTask& order, const CommandNames& marked,
                     const TaskEnvironment& environment);
  void find_job_folders(const CommandNames& marked, const TaskEnvironment& environment);
  void make_own_folders();

  /// This is empty outside a job.
  std::string job_id_;
  /// No other attempt has this number.
  std::string number_;
  std::string id_;
  std::set<JobFolder> folders_;
  std::vector<std::string> variables_;
};

}  // namespace weft::agent
