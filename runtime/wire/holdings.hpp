#pragma once

#include <deque>
#include <map>

#include "runtime/wire/messages.pb.h"

namespace weft::wire {

/// What an agent must be able to tell any coordinator that it joins: the reports that may not be recorded
/// yet, and the node-local files that it has.
class Holdings {
 public:
  /// Call this for all orders, after `adopt` if they have an adoption.
  void on_orders(const Orders& orders);
  void on_ended(const StartTask& order, AttemptReport report);
  void on_fetched(const FetchEnded& fetched);
  /// Adds the reports that this incarnation has yet to send. There are none before its adoption.
  void take_unsent(Reports& reports);

  /// Gives the hello's ended attempts and its files.
  Hello begin_incarnation();
  /// Keeps the reports of the adopted attempts, to be sent again. If the coordinator is a new one, its clock
  /// is ahead of the last one's by `clock_shift`.
  void adopt(const Adoption& adoption, double clock_shift);
  bool is_of_new_coordinator(const Adoption& adoption) const {
    return adoption.coordinator() != coordinator_;
  }

 private:
  struct Ended {
    std::string attempt;
    AttemptReport report;
  };

  std::deque<Ended> ended_;
  /// This many of those were sent since the adoption, after `recorded_` others.
  std::size_t sent_ = 0;
  std::uint64_t recorded_ = 0;
  bool awaits_adoption_ = false;
  std::uint32_t coordinator_ = 0;
  std::map<std::string, std::uint64_t> versions_;
  std::map<std::uint32_t, Fetch> fetches_;
};

/// Gives null if the attempt of this name is not adopted.
const AttemptId* adopted_id(const Adoption& adoption, const std::string& attempt);

}  // namespace weft::wire
