#pragma once

#include <functional>

#include "runtime/coordinator/checkpoints.hpp"
#include "runtime/coordinator/command_runner.hpp"
#include "runtime/coordinator/lost_nodes.hpp"
#include "runtime/coordinator/replanner.hpp"
#include "runtime/coordinator/report_handler.hpp"
#include "runtime/coordinator/survival/attempt_leases.hpp"
#include "runtime/coordinator/survival/takeover.hpp"
#include "runtime/coordinator/task_requests.hpp"

namespace weft {

/// Drives the engine with what agents report, sends them its orders, and writes all that happens to the
/// journal. It has no socket and no clock. Its times count from its plan, which the journal must already
/// hold.
class Coordinator {
 public:
  struct Ending {
    RunState state;
    std::string reason;
    /// Another job could go on with the run, and would find the node-local files saved.
    bool is_out_of_time = false;
  };
  struct Options {
    Policy policy = Policy::adaptive;
    wire::Timing timing;
    /// A deferred replan takes no thread, and is ready at the next `act`.
    std::launch replanning = std::launch::async;
    WholeRun::Observer observer = [](const RunStatus&, Seconds, std::optional<Attempt>) {};
    /// The coordinator is done by this time.
    Seconds time_limit = kNever;
    /// This is for the tasks that have no checkpoint of their own.
    Checkpoint time_warning;
    /// If this is given, the coordinator gives back the other nodes once they are spare.
    std::optional<NodeId> own_node;
    bool tasks_are_jobs = false;
    /// With these the run is elastic.
    const JobKinds* further_jobs = nullptr;
    /// The agents may have tasks and files from the job's last coordinator.
    bool takes_agents_over = false;
    /// Agents keep what tasks print in here.
    std::string output_folder;
    /// A workflow that has drivers, or may gain some, needs this.
    const CaptureSite* capture_site = nullptr;
  };

  /// The costs are for the tasks that are left of the workflow, on the agents' nodes in their order. All the
  /// references must outlive the coordinator.
  Coordinator(DynamicWorkflow& workflow, ResultKeeper& results, const Costs& costs, const Plan& plan,
              Agents& agents, journal::Writer& journal, Options options);

  void on_event(const AgentEvent& event, Seconds now);
  /// A second request ends the wait for tasks that are saving their state.
  void on_stop_request(std::string reason, Seconds now);
  /// These give a sentence for the user, or throw an InputError to refuse.
  std::string cancel_task(const std::string& name, Seconds now);
  std::string retry_task(const std::string& name, Seconds now);
  /// Call this after events, and by `next_act` in any case.
  void act(Seconds now);
  Seconds next_act() const;
  bool is_done() const {
    return (engine_.finished() && !takeover_.is_waiting()) || run_.now >= give_up_ || time_limit_.is_over();
  }
  /// The coordinator must be done.
  Ending ending() const;

  const PerNode<double>& node_slowdowns() const { return engine_.state().estimator.node_slowdowns(); }

 private:
  /// Tells the engine of the retries and iterations that earlier jobs of the run have used.
  void inherit_progress();
  /// Tells an agent that has joined what becomes of the attempts and files that it has kept.
  void welcome(NodeId node);
  void on(const AgentJoined& joined);
  void on(const AgentReport& report);
  void on(const AgentLost& lost);
  void on(const JobEvent& event);
  std::string why_stranded(TaskId task) const;
  void prepare_for_request(Seconds now);
  void tick();
  /// Says whether that has left the engine with something new to decide.
  bool grow_if_due();
  void stop(Ending ending);
  void send_stop(bool ends_grace);

  Options options_;
  engine::Engine engine_;
  RunContext run_;
  StartOrders start_orders_;
  SecondAttempts seconds_{run_, start_orders_};
  TimeLimit time_limit_{run_, options_.time_limit, !options_.tasks_are_jobs};
  Checkpoints checkpoints_{run_};
  NodeRelease release_{run_, options_.own_node};
  Allocations allocations_{run_};
  LostNodes lost_nodes_{run_, options_.timing};
  Drivers drivers_{run_, options_.capture_site};
  Expander expander_{run_, start_orders_, drivers_};
  /// A replan reads the expander's costs, so this must be destroyed first.
  Replanner replanner_{run_, options_.replanning};
  ReportHandler reports_{run_,     start_orders_,          seconds_, expander_, time_limit_,
                         drivers_, options_.tasks_are_jobs};
  CommandRunner commands_{run_,     start_orders_, seconds_, time_limit_,
                          release_, allocations_,  drivers_, options_.tasks_are_jobs};
  TaskRequests requests_{run_, replanner_};
  AttemptLeases leases_{run_, reports_, options_.timing, options_.output_folder};
  Takeover takeover_{run_, commands_, start_orders_, time_limit_, options_.timing};

  Seconds next_tick_{0};
  /// Once the run is being stopped: how it ends, and until when it waits for its tasks.
  std::optional<Ending> early_ending_;
  Seconds stop_time_ = kNever;
  Seconds give_up_ = kNever;
};

}  // namespace weft
