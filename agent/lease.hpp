#pragma once

#include <array>
#include <atomic>
#include <limits>
#include <span>
#include <string>
#include <vector>

#include <sys/types.h>

#include "base/os/shared_memory.hpp"
#include "runtime/wire/timing.hpp"

namespace weft::agent {

/// Says until when an agent's tasks may run, by the steady clock. It lives in memory that the agent shares
/// with its watchdog.
class Lease {
  struct Slot;

 public:
  /// While this lasts, one attempt may run for its patience beyond the lease's end.
  class Extension {
   public:
    Extension(Lease& lease, const std::string& attempt) : lease_(&lease), attempt_(attempt) {}
    Extension(const Extension&) = delete;
    Extension& operator=(const Extension&) = delete;
    ~Extension() { drop(); }

    /// It has no effect once the lease has lapsed.
    void grant(wire::Timeout patience, pid_t session);
    /// The attempt's processes are known by their session, as well as by its name in their environment.
    void set_session(pid_t session);
    bool holds() const;

   private:
    void drop();

    Lease* lease_;
    std::string attempt_;
    Slot* slot_ = nullptr;
  };

  /// It holds for ever until it is first renewed.
  Lease() { shared_->end = std::numeric_limits<double>::infinity(); }

  wire::Timeout end() const { return wire::Timeout(shared_->end.load()); }
  bool has_lapsed() const { return shared_->end == kLapsed; }
  bool is_suspended() const { return shared_->end == kSuspended; }
  /// On a node that has just woken, the lease or an extension may have run out without having lapsed yet. It
  /// can then still be renewed.
  bool has_run_out() const;
  /// Only while this is true may the agent start a process or change a shared file.
  bool is_held() const { return !is_suspended() && end() > now(); }
  /// Waits until a lease that has run out is renewed or lapses. Throws a std::system_error unless it holds.
  void require_held() const;

  /// A lease that has lapsed stays lapsed until `suspend`.
  void renew(wire::Timeout end);
  /// If an extension lapses, so does the lease, and the agent must tell its coordinator what is left.
  void lapse_if_due(wire::Timeout now);
  void lapse() { shared_->end = kLapsed; }
  /// Call this when only attempts with extensions are running. They go on until `renew`, or until those
  /// lapse.
  void suspend() { shared_->end = kSuspended; }

  /// Lists this process's descendants, except those of attempts whose extensions hold.
  std::vector<pid_t> unextended_processes() const;

 private:
  static constexpr double kFree = 0;
  static constexpr double kLapsed = -1;
  static constexpr double kSuspended = std::numeric_limits<double>::max();
  static_assert(std::atomic<double>::is_always_lock_free);

  struct Slot {
    std::atomic<double> end;
    std::atomic<double> patience;
    std::atomic<pid_t> session;
    /// This ends with a NUL.
    std::array<char, 64> attempt;
  };
  struct Shared {
    std::atomic<double> end;
    /// The slots after this many have never been used.
    std::atomic<std::size_t> used;
    std::array<Slot, 1024> slots;
  };

  static wire::Timeout now();
  std::span<Slot> slots() const { return std::span(shared_->slots).first(shared_->used); }
  /// Gives null if there is none.
  Slot* free_slot();

  os::SharedMemory<Shared> shared_;
};

}  // namespace weft::agent
