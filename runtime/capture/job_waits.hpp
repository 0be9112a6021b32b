#pragma once

#include <map>
#include <set>

#include "runtime/capture/captured_jobs.hpp"

namespace weft::capture {

/// Says by Slurm's rules whether a pending job may start, and which jobs to look at again after a change.
class JobWaits {
 public:
  enum class Wait : std::uint8_t { none, held, begin_time, dependency, never };
  enum class TermState : std::uint8_t { waits, is_met, has_failed };

  /// The jobs must outlive it.
  explicit JobWaits(const CapturedJobs& jobs) : jobs_(&jobs) { take_new_groups(); }

  /// It is quicker without `looks_for_failure`, but may then give `dependency` for `never`.
  Wait wait_of(std::size_t place, double now, bool looks_for_failure);
  TermState state_of(const Dependency::Term& term, std::size_t place, double now) const;
  /// Whether the job comes after one that has run again, for a reason that the task's edges do not show.
  bool follows_new_run(std::size_t place) const;
  /// Throws an InputError if the dependency names no job, or would make the group wait for itself.
  void require_valid(const Dependency& dependency, std::optional<std::size_t> group = std::nullopt) const;

  void take_new_groups();
  void on_changed(std::size_t place);
  void on_redirected(std::size_t group);
  /// Call it now and then. It says whether any job waits for a time, or for a job of Slurm's own.
  bool review_timed(double now);
  /// Gives the places of the jobs whose waits may have changed.
  std::set<std::size_t> take_changed() { return std::exchange(changed_, {}); }

  /// These jobs of Slurm's own are waited for. Whoever asks Slurm fills in their states.
  std::map<std::string, State>& outside_jobs() { return outside_; }

 private:
  struct OfGroup {
    /// The terms before this one are met for all members.
    std::size_t next_term = 0;
    std::set<std::size_t> dependents;
    bool names_members = false;
  };
  struct OfName {
    std::set<std::size_t> unended;
    std::set<std::size_t> running;
    bool has_run = false;
  };

  void watch(std::size_t group);
  void mark(CapturedJobs::Places places) { changed_.insert(places.begin(), places.end()); }
  TermState state_of_outside(const Dependency::Term& term) const;
  Wait wait_for_terms(std::size_t place, double now, bool looks_for_failure);
  bool waits_for_clock_or_outside(std::size_t group, double now) const;

  const CapturedJobs* jobs_;
  std::vector<OfGroup> groups_;
  std::unordered_map<std::string, OfName> names_;
  std::set<std::size_t> timed_groups_;
  std::map<std::string, State> outside_;
  std::set<std::size_t> changed_;
};

}  // namespace weft::capture
