#include "client/tasks/follower.hpp"

#include "base/os/stopwatch.hpp"
#include "client/tasks/job_sync.hpp"

namespace weft::client {
namespace {

constexpr Seconds kWhenIdle = std::chrono::minutes(1);
/// The pause is long because sites ban an address whose logins are often refused.
constexpr Seconds kAfterRefusal = std::chrono::minutes(30);

}  // namespace

Follower::Follower(Host host, std::function<void(const Progress&)> on_change)
    : host_(std::move(host)),
      on_change_(std::move(on_change)),
      thread_([this](const std::stop_token& stop) { run(stop); }) {}

void Follower::wake() {
  const std::scoped_lock lock(mutex_);
  is_woken_ = true;
  woken_.notify_one();
}

void Follower::run(const std::stop_token& stop) {
  std::optional<Link> link;
  while (!stop.stop_requested()) {
    if (!link) link.emplace(host_, Prompts::never, stop);
    const Seconds pause = poll_all(*link, stop);
    if (due_.empty()) link.reset();
    std::unique_lock lock(mutex_);
    if (woken_.wait_for(lock, stop, pause, [this] { return std::exchange(is_woken_, false); }))
      ignored_.clear();
  }
}

Seconds Follower::poll_all(Link& link, const std::stop_token& stop) {
  std::map<std::string, Seconds> due;
  Seconds pause = kWhenIdle;
  for (const std::string& id : Record::ids()) {
    if (ignored_.contains(id) || stop.stop_requested()) continue;
    Seconds wait = due_[id] - os::steady_now();
    if (wait <= Seconds{0}) wait = poll(id, link, stop);
    if (wait == kAfterRefusal) return wait;
    if (ignored_.contains(id)) continue;
    due[id] = os::steady_now() + wait;
    pause = sooner(pause, wait);
  }
  due_ = std::move(due);
  return pause;
}

Seconds Follower::poll(const std::string& id, Link& link, const std::stop_token& stop) {
  Record record;
  Seconds pause = kWhenIdle;
  try {
    const RecordLock lock(id, RecordLock::IfTaken::give_up);
    record = Record::read(id);
    pause = pause_for(record);
    if (lock.is_held() && record.host.name == host_.name && !has_ended(record.state)) advance(link, record);
  } catch (const AccessError&) {
    pause = kAfterRefusal;
  } catch (const std::exception&) {
    // The record's `trouble` has the reason.
    pause = sooner(pause * 4, kWhenIdle);
  }
  if (stop.stop_requested()) return pause;
  const bool is_ours = record.host.name == host_.name;
  if (is_ours) report_if_changed(record);
  if (!is_ours || has_ended(record.state)) ignored_.insert(id);
  return pause;
}

void Follower::report_if_changed(const Record& record) {
  const Summary now{record.state, record.run.succeeded, record.run.failed, record.fetched.size(),
                    record.trouble};
  const auto [reported, is_new] = reported_.emplace(record.id, now);
  if ((std::exchange(reported->second, now) != now || is_new) && on_change_) on_change_(record.progress());
}

}  // namespace weft::client
