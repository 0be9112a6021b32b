#include "weft/coordinator/launchers.hpp"

#include <thread>

#include <fcntl.h>
#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include "weft/os/process_tree.hpp"
#include "weft/os/stopwatch.hpp"
#include "weft/wire/bootstrap.hpp"

namespace weft {

Launchers::Launchers() { os::adopt_orphans(); }

Launchers::~Launchers() {
  // Longer than an agent gives its tasks to end.
  constexpr std::chrono::seconds kPatience(15);
  for (auto& [pid, input] : inputs_) input.close();
  for (const os::Stopwatch watch; !inputs_.empty() && watch.elapsed() < kPatience;) {
    if (!reap()) std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  os::kill_descendants();
}

void Launchers::start(const os::Arguments& command, const wire::Bootstrap& bootstrap) {
  spdlog::debug("starting {}", fmt::format("{}", fmt::join(command, " ")));
  os::Pipe input = os::make_pipe();
  wire::write_bootstrap(input.write_end.get(), bootstrap);
  const os::Fd nowhere = os::open_file("/dev/null", O_WRONLY);
  const pid_t pid =
      os::spawn(command, {.input = input.read_end.get(), .output = nowhere.get(), .own_session = true});
  inputs_.emplace(pid, std::move(input.write_end));
}

std::optional<os::Exit> Launchers::reap() {
  while (const auto exit = os::reap_child()) {
    if (inputs_.erase(exit->pid) > 0) return exit;
  }
  return std::nullopt;
}

}  // namespace weft
