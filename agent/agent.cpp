#include "agent/agent.hpp"

#include <spdlog/spdlog.h>
#include <unistd.h>

#include "agent/service.hpp"
#include "agent/watchdog.hpp"
#include "base/os/logging.hpp"
#include "base/os/scratch_folder.hpp"
#include "runtime/lock/run_lock.hpp"
#include "runtime/wire/bootstrap.hpp"

namespace weft::agent {
namespace {

/// An agent and its watchdog both hold these, so that whichever is left cleans up.
struct AgentResources {
  AgentResources(const wire::Bootstrap& bootstrap, const os::Path& scratch)
      : run_lock(bootstrap.listening().loopback_only() ? RunLock::share(bootstrap.run().run_lock())
                                                       : os::Fd()),
        files(bootstrap.run().local_parent().empty() ? scratch.native() : bootstrap.run().local_parent()),
        drafts(files.path().parent_path()) {}

  os::Fd run_lock;
  os::ScratchFolder files;
  os::ScratchFolder drafts;
};

/// Returns true if the run goes on in another job, or is over.
bool try_rescue(const wire::RunPlaces& run) {
  const os::Captured rescue = os::capture({run.rescue().begin(), run.rescue().end()});
  spdlog::info("looked for the coordinator: {}{}", rescue.errors, rescue.output);
  return rescue.code == 0;
}

void serve_to_the_end(const Grant& grant, const wire::Bootstrap& bootstrap,
                      const std::optional<LocalFolders>& folders, Lease& lease) {
  constexpr int kMostSilentTimeouts = 40;
  const wire::Timing timing = wire::timing_of(bootstrap);
  const bool can_rescue = !bootstrap.run().rescue().empty();
  os::SignalQueue signals;
  Service service(grant, bootstrap, folders, lease, signals);
  while (service.serve() == Service::StopReason::cut_off) {
    if (service.silence() > timing.node_timeout * kMostSilentTimeouts) return;
    if (can_rescue && service.silence() > timing.beat() * 3 && try_rescue(bootstrap.run())) return;
  }
}

}  // namespace

int run_agent(const Grant& grant) try {
  const wire::Bootstrap bootstrap = wire::read_bootstrap(STDIN_FILENO);
  std::optional<AgentResources> resources;
  std::optional<LocalFolders> folders;
  if (bootstrap.has_run()) {
    os::log_to_file(os::Path(bootstrap.run().log_folder()) / ("agent-" + grant.node + ".log"),
                    bootstrap.run().log_level());
    const AgentResources& held = resources.emplace(bootstrap, grant.scratch);
    folders = {held.files.path(), held.drafts.path()};
  }
  Lease lease;
  if (const auto status = fork_watchdog(lease, wire::timing_of(bootstrap))) return *status;
  serve_to_the_end(grant, bootstrap, folders, lease);
  return 0;
} catch (const wire::NetworkError& failure) {
  // The coordinator tells the user, once for all nodes.
  spdlog::error("{}", failure.what());
  wire::write_agent_failure(STDOUT_FILENO, {grant.node, failure.what()});
  return 1;
} catch (const std::exception& failure) {
  spdlog::error("{}", failure.what());
  wire::write_agent_failure(STDOUT_FILENO, {grant.node, failure.what()});
  throw std::runtime_error(fmt::format("agent on {}: {}", grant.node, failure.what()));
}

}  // namespace weft::agent
