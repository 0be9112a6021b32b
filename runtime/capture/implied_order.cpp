#include "runtime/capture/implied_order.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace weft::capture {
namespace {

/// What one submitter has done so far.
struct Submitter {
  /// Its groups that it has not been seen to wait for, by their ends.
  std::multimap<double, std::size_t> unawaited;
  std::vector<std::size_t> awaited;
  double last_submission = 0;
};

double end_of(const CapturedJobs& jobs, std::size_t group) {
  double end = 0;
  for (const std::size_t place : jobs.groups()[group].places) {
    const Progress& job = jobs.jobs()[place].progress;
    end = std::max(end, has_ended(job) ? job.end() : HUGE_VAL);
  }
  return end;
}

void take_ended(const CapturedJobs& jobs, double now, const std::vector<double>& ends, Submitter& submitter) {
  // A script that goes straight on to its next sbatch has not looked at any file in between.
  constexpr double kLeastPause = 0.25;
  const auto last = submitter.unawaited.upper_bound(now);
  const bool has_waited =
      now - submitter.last_submission >= kLeastPause ||
      (last != submitter.unawaited.begin() &&
       jobs.jobs()[jobs.groups()[std::prev(last)->second].places.front()].progress.was_told() &&
       std::prev(last)->first >= submitter.last_submission);
  if (!has_waited) return;
  std::vector<std::size_t> ended;
  double latest_submission = 0;
  for (auto entry = submitter.unawaited.begin(); entry != last; entry = submitter.unawaited.erase(entry)) {
    ended.push_back(entry->second);
    latest_submission = std::max(latest_submission, jobs.groups()[entry->second].record.time());
  }
  // These follow from the ones that have just ended.
  std::erase_if(submitter.awaited, [&](std::size_t group) { return ends[group] <= latest_submission; });
  submitter.awaited.insert(submitter.awaited.end(), ended.begin(), ended.end());
}

}  // namespace

std::vector<std::vector<std::size_t>> implied_order(const CapturedJobs& jobs) {
  std::vector<std::vector<std::size_t>> order;
  std::vector<double> ends;
  std::map<JobId, Submitter> submitters;
  for (const CapturedJobs::Group& group : jobs.groups()) {
    Submitter& submitter = submitters[group.record.submitter()];
    take_ended(jobs, group.record.time(), ends, submitter);
    ends.push_back(end_of(jobs, order.size()));
    submitter.unawaited.emplace(ends.back(), order.size());
    submitter.last_submission = group.record.time();
    order.push_back(submitter.awaited);
  }
  return order;
}

}  // namespace weft::capture
