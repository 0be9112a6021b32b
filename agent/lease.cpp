#include "agent/lease.hpp"

#include <algorithm>
#include <set>
#include <system_error>
#include <thread>

#include "base/os/process_tree.hpp"
#include "base/os/stopwatch.hpp"
#include "runtime/files/output_backup.hpp"

namespace weft::agent {

void Lease::Extension::grant(wire::Timeout patience, pid_t session) {
  const double end = lease_->end().count();
  if (end == kLapsed || end >= kSuspended) return;
  if (slot_ != nullptr) {
    slot_->patience = patience.count();
    return;
  }
  slot_ = attempt_.size() < sizeof(Slot::attempt) ? lease_->free_slot() : nullptr;
  if (slot_ == nullptr) return;
  *std::ranges::copy(attempt_, slot_->attempt.begin()).out = '\0';
  slot_->session = session;
  slot_->patience = patience.count();
  slot_->end = end + patience.count();
  // The watchdog may have read the slots already, and be killing the attempt.
  if (lease_->has_lapsed()) drop();
}

void Lease::Extension::set_session(pid_t session) {
  if (slot_ != nullptr && session != 0) slot_->session = session;
}

bool Lease::Extension::holds() const { return slot_ != nullptr && slot_->end != kLapsed; }

void Lease::Extension::drop() {
  if (slot_ != nullptr) slot_->end = kFree;
  slot_ = nullptr;
}

wire::Timeout Lease::now() { return os::steady_now(); }

Lease::Slot* Lease::free_slot() {
  for (Slot& slot : slots()) {
    if (slot.end == kFree) return &slot;
  }
  return shared_->used < shared_->slots.size() ? &shared_->slots.at(shared_->used++) : nullptr;
}

bool Lease::has_run_out() const {
  const double time = now().count();
  return shared_->end <= time || std::ranges::any_of(slots(), [&](const Slot& slot) {
           const double end = slot.end;
           return end != kFree && end <= time;
         });
}

void Lease::require_held() const {
  // Only an agent that has lost its watchdog too waits this long.
  constexpr wire::Timeout kLongestWait{15};
  for (const os::Stopwatch waited; !is_held(); std::this_thread::sleep_for(std::chrono::milliseconds(10))) {
    if (has_lapsed() || is_suspended() || waited.elapsed() > kLongestWait)
      throw std::system_error(std::make_error_code(std::errc::operation_canceled), "its node was cut off");
  }
}

void Lease::renew(wire::Timeout end) {
  double before = shared_->end;
  if (before == kLapsed) return;
  for (Slot& slot : slots()) {
    if (double old = slot.end; old != kFree && old != kLapsed)
      slot.end.compare_exchange_strong(old, end.count() + slot.patience);
    if (slot.end == kLapsed) return lapse();
  }
  shared_->end.compare_exchange_strong(before, end.count());
}

void Lease::lapse_if_due(wire::Timeout now) {
  for (Slot& slot : slots()) {
    double end = slot.end;
    if (end != kFree && end <= now.count() && slot.end.compare_exchange_strong(end, kLapsed)) lapse();
  }
  if (double end = shared_->end; end <= now.count()) shared_->end.compare_exchange_strong(end, kLapsed);
}

std::vector<pid_t> Lease::unextended_processes() const {
  // These are listed first, so that each one that is still alive is seen below.
  std::vector<pid_t> processes = os::descendants();
  std::set<std::string> attempts;
  std::set<pid_t> sessions;
  for (const Slot& slot : slots()) {
    if (const double end = slot.end; end == kFree || end == kLapsed) continue;
    attempts.emplace(slot.attempt.data());
    sessions.insert(slot.session);
  }
  if (attempts.empty()) return processes;
  sessions.erase(0);
  std::vector<pid_t> spared = os::processes_with_variable(kAttemptVariable, attempts);
  std::ranges::copy(os::processes_of_sessions(sessions), std::back_inserter(spared));
  std::ranges::sort(spared);
  std::erase_if(processes, [&](pid_t pid) { return std::ranges::binary_search(spared, pid); });
  return processes;
}

}  // namespace weft::agent
