#pragma once

#include <deque>
#include <ranges>
#include <unordered_map>
#include <unordered_set>

#include "runtime/capture/dependency.hpp"

namespace weft::capture {

/// The jobs that one start of a driver has submitted, the script itself first. A job's *place* is its
/// position among them.
class CapturedJobs {
 public:
  using Places = std::ranges::iota_view<std::size_t, std::size_t>;

  struct Job {
    JobId id = 0;
    /// The position of its group.
    std::size_t group = 0;
    Progress progress;
    std::optional<Progress> done_before;
  };

  /// What one sbatch has submitted: a job, or an array.
  struct Group {
    const Submission& submission() const { return record.submission(); }
    bool is_array() const { return !submission().indices().empty(); }

    Submitted record;
    Dependency dependency;
    Places places;
    /// Its tasks have this name after their driver's. The members of an array add their indices.
    std::string name;
    /// How many members have started or ended, ended, and completed.
    std::size_t begun = 0;
    std::size_t ended = 0;
    std::size_t completed = 0;
    double last_begun = 0;
    /// Some member has ended otherwise than by counting as done before.
    bool has_run = false;
  };

  explicit CapturedJobs(std::uint64_t round) : round_(round) {}

  std::uint64_t round() const { return round_; }
  const std::deque<Job>& jobs() const { return jobs_; }
  const std::deque<Group>& groups() const { return groups_; }
  const Group& group_at(std::size_t place) const { return groups_[jobs_[place].group]; }
  /// The job must be in an array.
  std::uint32_t index_at(std::size_t place) const;
  std::string name_at(std::size_t place) const;
  bool has_unended() const { return unended_ > 0; }
  /// Gives the places of the jobs that fail the driver: those that have ended without completing, unless the
  /// pipeline has seen that. Nothing excuses the script.
  std::vector<std::size_t> failures() const;
  bool has_succeeded() const { return !jobs_.empty() && !has_unended() && failures().empty(); }

  std::optional<std::size_t> place_of(JobId id) const;
  /// An array's own id names all its members. The result is empty if there is no such job.
  Places find(const JobName& name) const;
  /// Gives the member of the array that has this index, or nothing.
  static Places member_of(const Group& array, std::uint32_t index);
  std::optional<JobId> id_for_token(std::uint64_t token) const;

  /// A submission's identity is the same whenever its submitter is started again and asks for the same work.
  std::uint64_t identity_of(const Submitted& next) const;
  const Group* group_with(std::uint64_t identity) const;
  bool has_submitted(JobId id) const { return submitters_.contains(id); }

  // These apply the log's entries. They throw an InputError for one that does not fit.
  void add(Submitted record);
  void change(JobId id, const Progress& progress);
  void redirect(JobId id, const std::string& dependency);

 private:
  std::size_t require_place(JobId id) const;
  std::string unused_name(const std::string& label);

  std::uint64_t round_;
  std::deque<Job> jobs_;
  std::deque<Group> groups_;
  std::size_t unended_ = 0;
  std::unordered_map<JobId, std::size_t> places_;
  std::unordered_map<std::uint64_t, JobId> tokens_;
  std::unordered_map<std::uint64_t, std::size_t> identities_;
  /// How often each start of each submitter has asked for each piece of work.
  std::unordered_map<std::uint64_t, std::uint64_t> occurrences_;
  std::unordered_set<JobId> submitters_;
  std::unordered_map<std::string, std::size_t> names_;
};

/// Gives those of a driver's first `count` starts whose completed jobs a later one may reuse, the latest
/// first.
std::vector<const CapturedJobs*> resumable_starts(const std::deque<CapturedJobs>& starts, std::size_t count);

}  // namespace weft::capture
