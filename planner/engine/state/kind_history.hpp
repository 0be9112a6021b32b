#pragma once

#include "planner/model/job_kinds.hpp"

namespace weft::engine {

/// What a run has seen of one kind of job: how long it waits, how much time it gets, and whether it starts.
class KindHistory {
 public:
  explicit KindHistory(const JobKind& kind) : mean_wait_(kind.wait), most_asked_(kind.longest) {}

  /// Jobs of this kind do not start, so the run asks for no more.
  bool is_closed() const { return is_closed_; }
  Seconds mean_wait() const { return mean_wait_; }
  /// The mean with `count` more waits, which add up to `total`.
  Seconds mean_wait_with(Seconds total, int count) const;
  /// What to ask for, so that a job can run tasks for the time that is `wanted`.
  Seconds length_to_ask(Seconds wanted) const { return sooner(wanted + shortfall_, most_asked_); }

  void note_wait(Seconds wait);
  /// A job has started. Gives the new value for the kind's `longest`.
  Seconds note_start(Seconds asked, Seconds granted, Seconds longest);
  /// A job could not start. After a few in a row, or if `is_for_good`, the kind is closed.
  void note_failure(bool is_for_good);

 private:
  /// The mean of the latest waits, and how many it stands for.
  Seconds mean_wait_;
  double waits_ = 1;
  int failures_ = 0;
  bool is_closed_ = false;
  /// The most time that a job may ask for, the most that one has got, and how much the last one lacked.
  Seconds most_asked_;
  Seconds most_granted_{1};
  Seconds shortfall_{0};
};

}  // namespace weft::engine
