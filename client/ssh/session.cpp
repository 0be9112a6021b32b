#include "client/ssh/session.hpp"

#include <algorithm>
#include <array>
#include <csignal>

#include <fmt/format.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/text.hpp"

namespace weft::client {
namespace {

/// Gives the end of ssh's errors, because a banner may come before the reason.
std::string last_lines(const std::string& text) {
  constexpr std::size_t kMost = 2;
  std::vector<std::string> lines;
  for (const std::string& line : split(text, '\n')) {
    if (!trimmed(line).empty()) lines.push_back(one_line(std::string(trimmed(line))));
  }
  lines.erase(lines.begin(), lines.end() - static_cast<std::ptrdiff_t>(std::min(lines.size(), kMost)));
  return fmt::to_string(fmt::join(lines, "; "));
}

}  // namespace

Session::Session(const Host& host, Prompts prompts, const std::stop_token& stop) {
  const os::Arguments command = ssh_command(host, prompts);
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
    os::throw_errno("cannot make a socket for ssh");
  socket_ = os::Fd(ends[0]);
  os::Fd theirs(ends[1]);
  // A jump host's ssh does not inherit BatchMode, so a session of its own keeps it from prompting on the
  // terminal.
  ssh_ = os::spawn(command, {.input = theirs.get(),
                             .output = theirs.get(),
                             .errors = errors_.get(),
                             .own_session = prompts == Prompts::never});
  theirs.close();
  on_stop_.emplace(stop, [this] { shutdown(socket_.get(), SHUT_RDWR); });
  try {
    await_greeting(host);
  } catch (const ChannelClosed&) {
    if (!stop.stop_requested()) explain_exit(host);
    end();
    throw;
  } catch (const AccessError&) {
    end();
    throw;
  }
}

Session::~Session() { end(); }

void Session::end() {
  on_stop_.reset();
  socket_.close();
  kill(ssh_, SIGTERM);
  TEMP_FAILURE_RETRY(waitpid(ssh_, nullptr, 0));
}

void Session::await_greeting(const Host& host) const {
  constexpr std::size_t kMostNoise = 1U << 20U;
  std::string seen;
  while (!seen.ends_with(kGreeting)) {
    if (seen.size() > kMostNoise) throw AccessError("a login on " + host.name + " prints without end");
    seen += channel().read(1);
  }
  for (seen.clear(); !seen.ends_with('\n');) seen += channel().read(1);
  if (seen.starts_with(fmt::format("{} ", kProtocol))) return;
  seen.pop_back();
  throw AccessError(fmt::format(
      "weft on {} does not match this one: it speaks protocol {}, and this speaks {} (version {}); "
      "update the older of the two",
      host.name, one_line(seen), kProtocol, WEFT_VERSION));
}

void Session::explain_exit(const Host& host) {
  constexpr int kSignalled = 128;
  constexpr int kSshFailed = 255;
  const os::Exit exit = os::wait_for(ssh_);
  const int code = exit.code;
  const std::string errors = os::read_from_start(errors_, "the errors of ssh");
  const auto says = [&](std::string_view words) { return errors.find(words) != std::string::npos; };
  if (exit.could_not_run())
    throw AccessError(
        fmt::format("cannot start weft on {} ({}); install it there, or give its path with --remote-weft",
                    host.name, last_lines(errors)));
  if (says("unknown command 'remote'"))
    throw AccessError(fmt::format("weft on {} is too old to be used from afar; update it", host.name));
  if (code < kSignalled)
    throw AccessError(fmt::format("'{} remote' on {} ended with status {} and no greeting; is it weft? {}",
                                  host.program, host.name, code, last_lines(errors)));
  // A refused login must not be retried, because sites lock an account after repeated refusals.
  if (code == kSshFailed &&
      std::ranges::any_of(
          std::array{"Permission denied", "Host key verification failed", "authentication failures"}, says))
    throw AccessError(fmt::format("cannot log in to {}: {}", host.name, last_lines(errors)));
  throw Interruption(fmt::format("cannot reach {}: {}", host.name,
                                 errors.empty() ? "the connection dropped" : last_lines(errors)));
}

}  // namespace weft::client
