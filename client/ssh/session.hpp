#pragma once

#include <optional>
#include <stop_token>

#include "client/ssh/channel.hpp"
#include "client/ssh/ssh_command.hpp"

namespace weft::client {

/// Runs `weft remote` on a host through the system's ssh, for as long as this object lives.
class Session {
 public:
  /// Throws an AccessError or an Interruption that says what went wrong. `stop` closes the channel.
  Session(const Host& host, Prompts prompts, const std::stop_token& stop);
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session();

  Channel channel() const { return Channel(socket_.get()); }

 private:
  void await_greeting(const Host& host) const;
  [[noreturn]] void explain_exit(const Host& host);
  void end();

  os::Fd socket_;
  os::Fd errors_ = os::memory_file();
  pid_t ssh_ = 0;
  std::optional<std::stop_callback<std::function<void()>>> on_stop_;
};

}  // namespace weft::client
