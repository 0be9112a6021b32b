#include "runtime/fleet/launchers.hpp"

#include <array>
#include <csignal>
#include <thread>

#include <fmt/format.h>
#include <spdlog/spdlog.h>
#include <unistd.h>

#include "base/os/process_tree.hpp"
#include "base/os/stopwatch.hpp"

namespace weft {

Launchers::Launchers(wire::Bootstrap bootstrap) : bootstrap_(std::move(bootstrap)) {
  os::adopt_orphans();
  os::set_nonblocking(output_.read_end);
}

Launchers::~Launchers() {
  for (auto& [pid, launcher] : running_) wire::send_shutdown(std::move(launcher.input));
  for (const os::Stopwatch watch; !running_.empty() && watch.elapsed() < timeout_;) {
    if (!reap()) std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  os::kill_descendants();
}

void Launchers::start(const os::Arguments& command, std::vector<NodeId> nodes) {
  spdlog::debug("starting {}", fmt::format("{}", fmt::join(command, " ")));
  os::Pipe input = os::make_pipe();
  wire::write_bootstrap(input.write_end.get(), bootstrap_);
  const pid_t pid = os::spawn(
      command, {.input = input.read_end.get(), .output = output_.write_end.get(), .own_session = true});
  for (auto& [other, launcher] : running_)
    std::erase_if(launcher.nodes, [&](NodeId node) { return std::ranges::count(nodes, node) > 0; });
  running_.emplace(pid, Running{std::move(input.write_end), std::move(nodes)});
}

void Launchers::pass_on(int signal) const {
  for (const auto& [pid, launcher] : running_) kill(pid, signal);
}

std::vector<wire::AgentFailure> Launchers::take_failures() {
  std::array<char, 4096> chunk{};
  for (ssize_t count = 0; (count = read(output_descriptor(), chunk.data(), chunk.size())) > 0;)
    unfinished_line_.append(chunk.data(), count);
  std::vector<wire::AgentFailure> failures;
  std::string_view rest = unfinished_line_;
  for (std::size_t end = 0; (end = rest.find('\n')) != std::string_view::npos; rest.remove_prefix(end + 1)) {
    if (auto failure = wire::parse_agent_failure(rest.substr(0, end)))
      failures.push_back(std::move(*failure));
  }
  unfinished_line_ = std::string(rest);
  return failures;
}

std::optional<std::vector<NodeId>> Launchers::reap() {
  while (const auto exit = os::reap_child()) {
    auto launcher = running_.extract(exit->pid);
    if (!launcher) continue;
    spdlog::info("launcher {} ended with status {}", exit->pid, exit->code);
    if (exit->signal != 0) {
      std::set<pid_t> alive;
      for (const auto& [pid, other] : running_) alive.insert(pid);
      os::kill_descendants(alive);
    }
    return std::move(launcher.mapped().nodes);
  }
  return std::nullopt;
}

}  // namespace weft
