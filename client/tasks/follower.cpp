#include "client/tasks/follower.hpp"

#include "base/os/stopwatch.hpp"
#include "client/tasks/job_sync.hpp"

namespace weft::client {
namespace {

constexpr Seconds kWhenIdle = std::chrono::minutes(1);
/// Sites ban an address whose logins are refused often.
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
    const Seconds pause = look_at_all(*link, stop);
    if (due_.empty()) link.reset();
    std::unique_lock lock(mutex_);
    if (woken_.wait_for(lock, stop, pause, [this] { return std::exchange(is_woken_, false); }))
      settled_.clear();
  }
}

Seconds Follower::look_at_all(Link& link, const std::stop_token& stop) {
  std::map<std::string, Seconds> due;
  Seconds pause = kWhenIdle;
  for (const std::string& id : Record::ids()) {
    if (settled_.contains(id) || stop.stop_requested()) continue;
    Seconds wait = due_[id] - os::steady_now();
    if (wait <= Seconds{0}) wait = look_at(id, link, stop);
    if (wait == kAfterRefusal) return wait;
    if (settled_.contains(id)) continue;
    due[id] = os::steady_now() + wait;
    pause = sooner(pause, wait);
  }
  due_ = std::move(due);
  return pause;
}

Seconds Follower::look_at(const std::string& id, Link& link, const std::stop_token& stop) {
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
    // The record has the reason.
    pause = sooner(pause * 4, kWhenIdle);
  }
  if (stop.stop_requested()) return pause;
  const bool is_ours = record.host.name == host_.name;
  if (is_ours) tell_if_changed(record);
  if (!is_ours || has_ended(record.state)) settled_.insert(id);
  return pause;
}

void Follower::tell_if_changed(const Record& record) {
  const Summary now{record.state, record.run.succeeded, record.run.failed, record.fetched.size(),
                    record.trouble};
  const auto [told, is_new] = told_.emplace(record.id, now);
  if ((std::exchange(told->second, now) != now || is_new) && on_change_) on_change_(record.progress());
}

}  // namespace weft::client
