#include "runtime/journal/replay.hpp"

#include "runtime/journal/allocation_records.hpp"
#include "runtime/journal/attempt_records.hpp"
#include "runtime/journal/fitting.hpp"
#include "runtime/journal/framing.hpp"
#include "runtime/journal/node_records.hpp"
#include "runtime/journal/plan_records.hpp"
#include "runtime/journal/run_records.hpp"
#include "runtime/journal/shapes.hpp"
#include "runtime/journal/task_records.hpp"

namespace weft::journal {

void apply_record(const Record& record, RunStatus& status) {
  if (!record.has_created() && !record.has_opened()) {
    const Seconds before = std::exchange(status.elapsed, status.epoch_start + Seconds(record.time()));
    status.core_time += (status.elapsed - before) * status.cores;
  }
  switch (record.event_case()) {
    case Record::kCreated:
      return apply_creation(record.created(), status);
    case Record::kOpened:
      return apply_opened(record.opened(), status);
    case Record::kPlanned:
      return apply_plan(record.planned(), status);
    case Record::kAttemptStarted:
      return apply_start(record.attempt_started(), status);
    case Record::kAttemptEnded:
      return apply_end(record.attempt_ended(), status);
    case Record::kAttemptReturned:
      return apply_return(record.attempt_returned(), status);
    case Record::kTaskFinished:
      return apply_finish(record.task_finished(), status);
    case Record::kTaskReopened:
      return apply_reopening(record.task_reopened(), status);
    case Record::kTaskChecked:
      return apply_check(record.task_checked(), status);
    case Record::kGrown:
      return apply_growth(record.grown(), status);
    case Record::kExpansionInputRefused:
      return apply_refusal(record.expansion_input_refused(), status);
    case Record::kJobChanged:
      return apply_job_change(record.job_changed(), status);
    case Record::kNodeChanged:
      return apply_node_change(record.node_changed(), status);
    case Record::kAllocationChanged:
      return apply_allocation_change(record.allocation_changed(), status);
    case Record::kEnded:
      return apply_ending(record.ended(), status);
    case Record::kForecast:
      return apply_forecast(record.forecast(), status);
    case Record::kReplanned:
      return apply_replan(record.replanned(), status);
    case Record::kTransferred:
      return apply_transfer(record.transferred(), status);
    case Record::kShape:
      return apply_shape(record.shape(), status);
    case Record::kIncident:
      return status.incidents.push_back({status.elapsed, record.incident()});
    case Record::EVENT_NOT_SET:  // a kind of record from a later weft
      break;
  }
}

Replayed replay(std::string_view journal) {
  Replayed replayed;
  Record record;
  replayed.whole = read_frames(journal, [&](std::string_view encoded) {
    require_fit(record.ParseFromArray(encoded.data(), static_cast<int>(encoded.size())));
    apply_record(record, replayed.status);
  });
  return replayed;
}

}  // namespace weft::journal
