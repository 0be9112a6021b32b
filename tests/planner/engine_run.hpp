#pragma once

#include <fmt/core.h>

#include "planner/engine/engine.hpp"
#include "tests/support/parsing.hpp"
#include "weft/search/planner.hpp"

namespace weft::test {

inline Workflow with_defaults(const std::string& tasks) {
  return workflow_from("defaults: {run: x, estimate: 10, retry_delay: 0}\ntasks: " + tasks);
}

/// An engine over a HEFT plan, whose commands come out as words.
class EngineRun {
 public:
  EngineRun(const std::string& workflow, const std::string& platform, engine::EngineOptions options = {})
      : workflow_(with_defaults(workflow)),
        platform_(platform_from(platform)),
        engine_(costs_, plan_, options) {}

  std::string tick(double now) {
    engine_.on_tick(Seconds(now));
    return decide(now);
  }
  std::string end(std::string_view task, Outcome outcome, double now, int attempt = 1) {
    engine_.on_attempt_ended({{task_named(workflow_, task), attempt}, {outcome}, Seconds{0}, Seconds(now)});
    return decide(now);
  }
  std::string crowd_out(std::string_view task, Bytes used, double now) {
    const AttemptResult result{.outcome = Outcome::crowded_out, .peak_memory = used};
    engine_.on_attempt_ended({{task_named(workflow_, task), 1}, result, Seconds{0}, Seconds(now)});
    return decide(now);
  }
  /// Ends a transfer of the workflow's first file.
  std::string deliver(const std::string& node, bool succeeded, double now) {
    engine_.on_transfer_ended(FileId{0}, platform_.find(node).value_or(NodeId{}),
                              succeeded ? Arrived::yes : Arrived::no, Seconds(now));
    return decide(now);
  }
  std::string give_back(std::string_view task, double now) {
    engine_.on_attempt_returned({task_named(workflow_, task), 1});
    return decide(now);
  }
  std::string lose(const std::string& name, double now) {
    const NodeId node = platform_.find(name).value_or(NodeId{});
    for (const Attempt attempt : engine_.running_on(node))
      engine_.on_attempt_ended({attempt, {Outcome::lost_node}});
    engine_.on_node_lost(node);
    return decide(now);
  }
  std::string rejoin(const std::string& name, bool kept_files, double now) {
    engine_.on_node_rejoined(platform_.find(name).value_or(NodeId{}), kept_files);
    return decide(now);
  }
  std::string stop() {
    engine_.on_stop();
    return decide(0);
  }
  std::string cancel(std::string_view task, double now) {
    engine_.cancel(task_named(workflow_, task));
    return decide(now);
  }
  /// The old tasks and nodes must come first.
  std::string grow(const std::string& workflow, const std::string& platform, double now) {
    grown_workflow_ = with_defaults(workflow);
    grown_platform_ = platform_from(platform);
    engine_.grow(grown_costs_.emplace(grown_workflow_, grown_platform_, CostModel::real), {}, Seconds(now));
    workflow_ = grown_workflow_;
    platform_ = grown_platform_;
    return decide(now);
  }
  engine::Engine& engine() { return engine_; }

 private:
  std::string decide(double now) {
    std::string text;
    for (const auto& command : engine_.decide(Seconds(now)))
      text += std::visit([this](const auto& any) { return words(any); }, command) + "; ";
    return text;
  }
  const std::string& name(NodeId node) const { return platform_.nodes[node].name; }
  std::string words(const StartAttempt& start) const {
    return fmt::format("{} {}#{} on {}{}", start.lanes > 0 ? "hold" : "start",
                       workflow_.tasks[start.attempt.task].name, start.attempt.number, name(start.node),
                       std::string(start.undelivered ? " in vain" : "") + (start.is_second ? " too" : ""));
  }
  std::string words(const FinishTask& finish) const {
    return fmt::format("{} {}", workflow_.tasks[finish.task].name, to_text(finish.state));
  }
  std::string words(const StartTransfer& transfer) const {
    return fmt::format("send from {} to {}", name(transfer.from), name(transfer.to));
  }
  std::string words(const RemoveFile& removal) const { return "remove on " + name(removal.node); }
  std::string words(const ReopenTask& reopening) const {
    return "reopen " + workflow_.tasks[reopening.task].name;
  }
  std::string words(const StopAttempt& stop) const {
    return "stop " + workflow_.tasks[stop.attempt.task].name;
  }
  std::string words(const AskForJob& ask) const { return "ask for " + name(ask.node); }
  std::string words(const EndJob& end) const { return "end " + name(end.node); }
  std::string words(const QuarantineNode& change) const {
    return (change.failures > 0 ? "quarantine " : "end quarantine of ") + name(change.node);
  }

  Workflow workflow_;
  Platform platform_;
  Costs costs_{workflow_, platform_, CostModel::real};
  Plan plan_ = make_plan(costs_, {"heft"});
  Workflow grown_workflow_;
  Platform grown_platform_;
  std::optional<Costs> grown_costs_;
  engine::Engine engine_;
};

}  // namespace weft::test
