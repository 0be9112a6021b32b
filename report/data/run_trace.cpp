#include <algorithm>
#include <cmath>
#include <queue>

#include <fmt/core.h>

#include "report/data/exports.hpp"
#include "report/data/json_text.hpp"

namespace weft::report {
namespace {

struct Slice {
  std::string name;
  std::int64_t start;
  std::int64_t end;
  Json details;
};

std::int64_t microseconds(Seconds time) { return std::llround(time.count() * 1e6); }

class Trace {
 public:
  void add(const Json& event) { text_.append(text_.empty() ? "" : ",\n").append(dump(event, -1)); }

  /// Spreads the slices over threads, because the slices of one thread may not overlap.
  void add_lanes(std::vector<Slice> slices, std::size_t process, const std::string& kind) {
    std::ranges::stable_sort(slices, {}, &Slice::start);
    using Lane = std::pair<std::int64_t, std::size_t>;
    std::priority_queue<Lane, std::vector<Lane>, std::greater<>> lanes;
    for (Slice& slice : slices) {
      const bool is_new = lanes.empty() || lanes.top().first > slice.start;
      const std::size_t thread = is_new ? ++threads_ : lanes.top().second;
      if (is_new)
        add({{"ph", "M"},
             {"name", "thread_name"},
             {"pid", process},
             {"tid", thread},
             {"args", {{"name", fmt::format("{} {}", kind, lanes.size() + 1)}}}});
      if (!is_new) lanes.pop();
      lanes.emplace(slice.end, thread);
      add({{"ph", "X"},
           {"name", slice.name},
           {"cat", kind},
           {"pid", process},
           {"tid", thread},
           {"ts", slice.start},
           {"dur", slice.end - slice.start},
           {"args", std::move(slice.details)}});
    }
  }

  void add_instant(Seconds time, const std::string& what) {
    add({{"ph", "i"}, {"s", "g"}, {"name", what}, {"pid", 1}, {"tid", 0}, {"ts", microseconds(time)}});
  }
  std::string finish() const {
    return R"({"displayTimeUnit":"ms","traceEvents":[)"
           "\n" +
           text_ + "\n]}\n";
  }

 private:
  std::string text_;
  /// Thread ids start above all process ids, because a viewer takes a thread with its process's id for the
  /// main thread.
  std::size_t threads_ = 100'000;
};

}  // namespace

std::string run_trace(const RunStatus& status) {
  PerNode<std::vector<Slice>> tasks(status.nodes.size());
  PerNode<std::vector<Slice>> transfers(status.nodes.size());
  for (const TaskStatus& task : status.tasks) {
    if (status.epoch == 0)
      tasks[task.predicted.node].push_back(
          {task.name, microseconds(task.predicted.start), microseconds(task.predicted.end), Json::object()});
    for (const AttemptStatus& attempt : task.attempts) {
      const Slice slice{task.name,
                        microseconds(attempt.start),
                        microseconds(attempt.end.value_or(status.elapsed)),
                        {{"attempt", &attempt - task.attempts.data() + 1},
                         {"outcome", attempt.end ? to_text(attempt.outcome) : "running"},
                         {"cause", attempt.cause},
                         {"predicted_start", task.predicted.start.count()},
                         {"predicted_end", task.predicted.end.count()}}};
      tasks[attempt.node].push_back(slice);
      for (const NodeId partner : attempt.partners) tasks[partner].push_back(slice);
    }
  }
  for (const TransferStatus& transfer : status.transfers)
    transfers[transfer.to].push_back(
        {transfer.path,
         microseconds(later(transfer.start, Seconds{0})),
         microseconds(transfer.end),
         {{"from", status.nodes[transfer.from].name}, {"bytes", transfer.size.count}}});

  Trace trace;
  for (const NodeId node : status.nodes.ids()) {
    const std::size_t process = index_of(node) + 1;
    trace.add({{"ph", "M"},
               {"name", "process_name"},
               {"pid", process},
               {"args", {{"name", status.nodes[node].name}}}});
    trace.add_lanes(std::move(tasks[node]), process, "task");
    trace.add_lanes(std::move(transfers[node]), process, "transfer");
  }
  for (const Replan& replan : status.replans)
    trace.add_instant(replan.time, "planned again: " + replan.reason);
  for (const Incident& incident : status.incidents) trace.add_instant(incident.time, incident.what);
  return trace.finish();
}

}  // namespace weft::report
