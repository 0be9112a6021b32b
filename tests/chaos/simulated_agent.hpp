#pragma once

#include <list>

#include "runtime/files/output_backup.hpp"
#include "runtime/wire/holdings.hpp"
#include "runtime/wire/uplink.hpp"
#include "tests/chaos/invariant_checker.hpp"

namespace weft::test {

/// A real uplink and real holdings, with simulated tasks, transfers and watchdog.
class SimulatedAgent {
 public:
  /// The agents by process number. That number is also the port on which an agent serves its files.
  using All = std::map<std::uint32_t, SimulatedAgent>;

  /// What the agent's job has.
  struct Grant {
    NodeId node{};
    Resources each;
    int nodes = 1;
    /// This is set in a further job.
    std::string alias;
  };

  SimulatedAgent(World& world, InvariantChecker& checker, const Grant& grant, int job, std::uint32_t process);

  NodeId node() const { return node_; }
  void receive(const wire::Envelope& envelope);
  void advance(const All& all);
  /// Does what the watchdog does when its agent dies.
  void die();
  /// Stops the tasks, reports nothing more, and says so once they are gone.
  void leave();

 private:
  struct Process {
    wire::StartTask order;
    TaskId task{};
    int number = 0;
    Seconds end{0};
    std::optional<OutputBackup> backup;
    Seconds patience{0};
    /// When the watchdog kills it, if it has patience.
    Seconds extension_end{0};
    bool is_stopped = false;
    bool has_saved_state = false;
  };
  struct Transfer {
    wire::Fetch order;
    Seconds end{0};
    Seconds give_up{0};
  };

  void kill_if(const std::function<bool(const Process&)>& is_target);
  void watch();
  void inject_faults();
  void rejoin();
  void advance_processes();
  void obey(const wire::ToAgent& order);
  void adopt(const wire::Orders& orders);
  Process* find(const wire::AttemptId& id);
  void stop(Process& process);
  void save_state(Process& process);
  void require_outputs_with_state(const wire::StartTask& order) const;
  void carry_out(const wire::Orders& orders);
  void start(const wire::StartTask& order);
  void require_room() const;
  void finish(Process& process);
  void write(const std::string& path, Content content);
  void finish_files(Process& process, wire::AttemptReport& report);
  void start_or_return_held();
  /// Returns whether the transfer has ended.
  bool advance(const Transfer& transfer, const All& all);
  void report(const Transfer& transfer, const std::string& error, bool is_gone = false);
  bool is_cut_off() const;

  World* world_;
  InvariantChecker* checker_;
  NodeId node_;
  Grant grant_;
  int job_;
  /// The number of the coordinator that last adopted this agent.
  int coordinator_ = 0;
  wire::Uplink uplink_;
  wire::Holdings holdings_;
  Contents disk_;
  FileDigests digests_{world_->shared_disk};
  std::list<Process> running_;
  std::list<wire::StartTask> held_;
  std::list<Transfer> transfers_;
  wire::FromAgent unsent_;
  Seconds run_clock_offset_{0};
  Seconds frozen_until_{0};
  Seconds broken_until_{0};
  /// This is empty while the lease is suspended.
  std::optional<Seconds> lease_end_;
  bool has_lapsed_ = false;
  bool is_leaving_ = false;
};

}  // namespace weft::test
