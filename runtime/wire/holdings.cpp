#include "runtime/wire/holdings.hpp"

#include <algorithm>

#include "weft/model/local_path.hpp"
#include "weft/model/workflow.hpp"

namespace weft::wire {

const AttemptId* adopted_id(const Adoption& adoption, const std::string& attempt) {
  for (const Adoption::Attempt& adopted : adoption.attempts()) {
    if (adopted.name() == attempt) return &adopted.id();
  }
  return nullptr;
}

void Holdings::on_orders(const Orders& orders) {
  for (; recorded_ < orders.recorded_reports() && sent_ > 0; ++recorded_, --sent_) ended_.pop_front();
  for (const std::string& path : orders.removals()) versions_.erase(path);
  for (const Fetch& fetch : orders.fetches()) {
    versions_.erase(fetch.path());
    fetches_[fetch.file()] = fetch;
  }
  for (const StartTask& start : orders.starts()) {
    for (const std::string& path : start.outputs()) versions_.erase(path);
  }
}

void Holdings::on_ended(const StartTask& order, AttemptReport report) {
  // Only a success lists its node-local outputs.
  for (const files::Output& output : report.observed().outputs()) {
    if (is_node_local(output.path())) versions_[output.path()] = output.version();
  }
  ended_.push_back({order.output_plan().attempt(), std::move(report)});
}

void Holdings::on_fetched(const FetchEnded& fetched) {
  const auto fetch = fetches_.extract(fetched.file());
  if (fetch && fetched.error().empty()) versions_[fetch.mapped().path()] = fetch.mapped().version();
}

void Holdings::take_unsent(Reports& reports) {
  for (; !awaits_adoption_ && sent_ < ended_.size(); ++sent_) *reports.add_attempts() = ended_[sent_].report;
}

Hello Holdings::begin_incarnation() {
  awaits_adoption_ = true;
  fetches_.clear();
  Hello hello;
  for (const Ended& ended : ended_) hello.add_attempts(ended.attempt);
  for (const auto& [path, version] : versions_) {
    Hello::LocalFile& file = *hello.add_files();
    file.set_path(path);
    file.set_version(version);
  }
  return hello;
}

void Holdings::adopt(const Adoption& adoption, double clock_shift) {
  std::deque<Ended> kept;
  for (Ended& one : ended_) {
    const AttemptId* const id = adopted_id(adoption, one.attempt);
    if (id == nullptr) continue;
    AttemptEnded& ended = *kept.emplace_back(std::move(one)).report.mutable_ended();
    ended.set_task(id->task());
    ended.set_attempt(id->attempt());
    if (!is_of_new_coordinator(adoption)) continue;
    // The journal has the start.
    ended.clear_start();
    ended.set_end(std::max(ended.end() + clock_shift, 0.0));
  }
  ended_ = std::move(kept);
  sent_ = 0;
  recorded_ = 0;
  awaits_adoption_ = false;
  coordinator_ = adoption.coordinator();
}

}  // namespace weft::wire
