#pragma once

#include <condition_variable>
#include <set>
#include <thread>

#include "client/tasks/link.hpp"
#include "client/tasks/record.hpp"

namespace weft::client {

/// A thread that advances a host's unfinished jobs, whichever process sent them. It never prompts.
class Follower {
 public:
  Follower(Host host, std::function<void(const Progress&)> on_change);

  /// Call it when there is a new job, or a login has worked again.
  void wake();

 private:
  void run(const std::stop_token& stop);
  /// Both give the time to wait before the next poll.
  Seconds poll_all(Link& link, const std::stop_token& stop);
  Seconds poll(const std::string& id, Link& link, const std::stop_token& stop);
  void report_if_changed(const Record& record);

  using Summary = std::tuple<State, std::size_t, std::size_t, std::size_t, std::string>;

  Host host_;
  std::function<void(const Progress&)> on_change_;
  std::map<std::string, Summary> reported_;
  std::map<std::string, Seconds> due_;
  /// The jobs that have ended or belong to other hosts. They are not read again until `wake`.
  std::set<std::string> ignored_;
  std::mutex mutex_;
  std::condition_variable_any woken_;
  bool is_woken_ = false;
  std::jthread thread_;
};

}  // namespace weft::client
