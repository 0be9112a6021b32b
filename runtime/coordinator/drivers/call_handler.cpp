#include "runtime/coordinator/drivers/call_handler.hpp"

#include <algorithm>

#include "runtime/coordinator/drivers/job_views.hpp"
#include "weft/base/input_error.hpp"

namespace weft {

using capture::Call;
using Places = capture::CapturedJobs::Places;

void send_answer(const capture::Answer& answer, NodeId node, std::uint64_t number, Outbox& outbox) {
  wire::Relayed& relayed = *outbox.orders_for(node).add_answers();
  relayed.set_number(number);
  relayed.set_body(answer.SerializeAsString());
}

Places CallHandler::require_job(const capture::JobName& name) const {
  const Places places = driver_->jobs().find(name);
  if (places.empty()) throw InputError("Invalid job id specified");
  return places;
}

void CallHandler::add_view(std::size_t place, bool tells_end, capture::Answer& answer) {
  if (tells_end) driver_->mark_told(place);
  const capture::CapturedJobs& jobs = driver_->jobs();
  *answer.add_jobs() =
      view_of(jobs, driver_->waits(), place, intake_->step_for(jobs.group_at(place).submission().kind()));
}

void CallHandler::query(const Call::Query& query, capture::JobId caller, capture::Answer& answer) {
  const capture::CapturedJobs& jobs = driver_->jobs();
  const auto consider = [&](std::size_t place) {
    if ((query.wants_ended() || !has_ended(jobs.jobs()[place].progress)) &&
        (query.names().empty() ||
         std::ranges::count(query.names(), jobs.group_at(place).submission().name()) > 0))
      add_view(place, query.tells_ends() && jobs.group_at(place).record.submitter() == caller, answer);
  };
  std::set<std::size_t> named;
  for (const capture::JobName& name : query.jobs())
    std::ranges::copy(jobs.find(name), std::inserter(named, named.end()));
  answer.set_knows_any(!named.empty());
  std::ranges::for_each(named, consider);
  if (!query.jobs().empty()) return;
  // A script that waits for an empty queue must not find itself there.
  std::ranges::for_each(Places(1, jobs.jobs().size()), consider);
  for (std::string& id : run_->whole.slurm_jobs()) answer.add_own_jobs(std::move(id));
}

void CallHandler::change(const Call::Change& change, const capture::JobName& name) {
  const capture::CapturedJobs& jobs = driver_->jobs();
  if (change.what() == Call::Change::CANCEL) {
    for (const std::size_t place : jobs.find(name)) driver_->cancel(place);
    return;
  }
  const Places places = require_job(name);
  const auto has_state = [&](auto test) {
    return std::ranges::any_of(places, [&](std::size_t place) { return test(jobs.jobs()[place].progress); });
  };
  if (!has_state([](const capture::Progress& job) { return !has_ended(job); }))
    throw InputError("Job has already finished");
  if (change.what() != Call::Change::DEPEND) {
    for (const std::size_t place : places) {
      if (!has_ended(jobs.jobs()[place].progress))
        driver_->set_held(place, change.what() == Call::Change::HOLD);
    }
    return;
  }
  if (!has_state([](const capture::Progress& job) { return job.state() == capture::PENDING; }))
    throw InputError("Job is no longer pending execution");
  if (places.size() < jobs.group_at(places.front()).places.size())
    throw InputError("weft cannot change the dependency of only one member of an array");
  const std::size_t group = jobs.jobs()[places.front()].group;
  driver_->waits().require_valid(capture::Dependency::parse(change.dependency()), group);
  driver_->redirect(group, change.dependency());
}

void CallHandler::on_call(const Call& call, NodeId node, std::uint64_t number) {
  capture::Answer answer;
  try {
    if (call.has_wait()) {
      capture::JobName name;
      name.set_id(call.wait());
      return waiters_.push_back({node, number, call.caller(), require_job(name)});
    }
    if (call.has_submit()) answer.set_id(intake_->submit(call));
    if (call.has_query()) query(call.query(), call.caller(), answer);
    for (const capture::JobName& name : call.change().jobs()) change(call.change(), name);
  } catch (const InputError& refusal) {
    answer.set_error(refusal.what());
  }
  send_answer(answer, node, number, run_->outbox);
}

std::optional<std::size_t> CallHandler::awaited_by(capture::JobId caller) const {
  const auto waiter = std::ranges::find(waiters_, caller, &Waiter::caller);
  return waiter == waiters_.end() ? std::nullopt : std::optional(waiter->places.front());
}

void CallHandler::answer_waiters() {
  std::erase_if(waiters_, [&](const Waiter& waiter) {
    const capture::CapturedJobs::Group& group = driver_->jobs().group_at(waiter.places.front());
    if (group.ended < group.places.size()) return false;
    capture::Answer answer;
    for (const std::size_t place : waiter.places) add_view(place, true, answer);
    send_answer(answer, waiter.node, waiter.number, run_->outbox);
    return true;
  });
}

}  // namespace weft
