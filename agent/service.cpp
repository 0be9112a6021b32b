#include "agent/service.hpp"

#include <algorithm>

#include <spdlog/spdlog.h>
#include <unistd.h>

#include "agent/probe/link_probe.hpp"
#include "agent/probe/speed_kernel.hpp"
#include "runtime/wire/bootstrap.hpp"

namespace weft::agent {
namespace {

/// While it has other tasks to go on with, an agent gathers reports for this long at most.
constexpr wire::Timeout kLongestReportDelay{0.01};

NodeContext context_for(Grant grant, const wire::RunPlaces& places, const os::Path& local_folder,
                        const Topology& topology, Lease& lease) {
  const bool binds = grant.exclusive_cores &&
                     std::ssize(topology.cpus()) == std::ptrdiff_t{grant.cores} * grant.threads_per_core;
  spdlog::info("{} cores granted; tasks are {}bound to them", grant.cores, binds ? "" : "not ");
  if (grant.exclusive_cores && std::ssize(topology.cpus()) < grant.cores)
    spdlog::warn("this agent may run on only {} CPUs, which its tasks will share", topology.cpus().size());
  grant.memory_bytes = grant.memory_bytes.value_or(topology.memory_bytes());
  return {{grant, places, local_folder},
          {topology, binds, grant.threads_per_core},
          std::make_shared<OutputLogWriter>(output_log_path(places.output_folder(), grant.log_name())),
          std::make_unique<MemoryWatch>(grant.node),
          &lease,
          std::make_unique<SharedFiles>(places.workflow_folder(), local_folder, places.store(),
                                        [&lease] { lease.require_held(); })};
}

}  // namespace

Service::Service(const Grant& grant, const wire::Bootstrap& bootstrap,
                 const std::optional<LocalFolders>& folders, Lease& lease, os::SignalQueue& signals)
    : signals_(&signals),
      lease_(&lease),
      timing_(wire::timing_of(bootstrap)),
      outlives_coordinator_(!bootstrap.run().rescue().empty()),
      timed_signal_(bootstrap.run().timed_signal()),
      transport_(wire::RunKey::from_secret(bootstrap.secret_key())),
      peers_(transport_, bootstrap.listening()),
      transfer_(folders ? std::make_unique<FileTransfer>(transport_, bootstrap.listening(), *folders,
                                                         wire::timing_of(bootstrap))
                        : nullptr),
      tasks_(folders ? std::make_unique<TaskRunner>(
                           context_for(grant, bootstrap.run(), folders->files, topology_, lease), *transfer_,
                           holdings_)
                     : nullptr),
      calls_(tasks_ ? tasks_->calls_socket() : os::Path()),
      coordinator_(transport_, bootstrap.coordinator(), hello_for(grant), wire::timing_of(bootstrap), lease) {
}

wire::Hello Service::hello_for(const Grant& grant) const {
  wire::Hello hello;
  hello.set_node(grant.node);
  hello.set_alias(grant.alias);
  hello.set_pid(getpid());
  hello.set_cores(grant.cores);
  hello.set_memory_bytes(grant.memory_bytes.value_or(topology_.memory_bytes()));
  *hello.mutable_gpus() = {grant.gpus.begin(), grant.gpus.end()};
  hello.set_topology(topology_.describe());
  *hello.mutable_peer_endpoint() = peers_.endpoint();
  if (transfer_) *hello.mutable_transfer_endpoint() = transfer_->endpoint();
  return hello;
}

Service::StopReason Service::serve() {
  for (const os::Stopwatch served; !is_leaving_ || (tasks_ && !tasks_->idle());) {
    const std::vector<int> readable = wait();
    take_signals();
    if (std::ranges::count(readable, STDIN_FILENO) > 0) on_input();
    const bool is_cut_off = coordinator_.is_cut_off();
    if (is_leaving_ && (is_cut_off || lease_->is_suspended())) break;
    if (is_cut_off) rejoin();
    // A coordinator that is known to be dead is looked for more often.
    if (is_cut_off || (!is_input_open_ && lease_->is_suspended() && served.elapsed() > timing_.beat() * 3))
      return StopReason::cut_off;
    if (tasks_) tasks_->advance(readable, *unsent_.mutable_reports());
    calls_.advance(*unsent_.mutable_reports());
    report_if_due();
    while (const auto order = coordinator_.take_order()) obey(*order);
    if (!has_orders_) answer_link_probes(peers_);
  }
  if (tasks_) tasks_->abandon_all();
  if (!is_sent_away_) coordinator_.leave();
  return StopReason::done;
}

void Service::on_input() {
  is_input_open_ = false;
  const bool is_done = wire::reads_shutdown(STDIN_FILENO);
  is_sent_away_ = is_done || !outlives_coordinator_;
  if (is_sent_away_) return leave(is_done ? "the coordinator is done" : "the coordinator is gone");
  spdlog::warn("the coordinator is gone: keeping the tasks for the next one");
}

void Service::take_signals() {
  if (const auto signal = signals_->take_stop_request()) leave(os::signal_name(*signal));
  for (const int signal : signals_->take_user_signals()) {
    if (tasks_ && signal != timed_signal_) tasks_->pass_on(signal);
  }
}

std::vector<int> Service::wait() {
  std::vector<int> descriptors = tasks_ ? tasks_->descriptors() : std::vector<int>();
  descriptors.push_back(signals_->descriptor());
  std::ranges::copy(calls_.descriptors(), std::back_inserter(descriptors));
  if (is_input_open_) descriptors.push_back(STDIN_FILENO);
  if (transfer_) descriptors.push_back(transfer_->descriptor());
  std::vector<zmq::socket_ref> sockets;
  if (!has_orders_) sockets.push_back(peers_.socket());
  wire::Timeout timeout = tasks_ ? tasks_->time_to_deadline() : wire::Timeout::max();
  if (unsent_.reports().attempts_size() > 0)
    timeout = std::min(timeout, kLongestReportDelay - since_report_.elapsed());
  if (unsent_.reports().has_adopted()) timeout = wire::Timeout{0};
  if (saving_.valid()) timeout = std::min(timeout, kLongestReportDelay);
  if (calls_.is_busy()) timeout = std::min(timeout, wire::Timeout{0.001});
  return coordinator_.wait(std::move(sockets), descriptors, timeout);
}

void Service::obey(const wire::ToAgent& order) {
  wire::FromAgent answer;
  if (is_leaving_) return;
  if (order.has_measure_speed()) {
    const MeasuredSpeed measured =
        measure_speed(order.measure_speed().threads(), order.measure_speed().quick());
    answer.mutable_speed()->set_speed(measured.speed);
    answer.mutable_speed()->set_cpu_share(measured.cpu_share);
    send(answer);
  } else if (order.has_measure_link()) {
    *answer.mutable_link() = measure_link(transport_, order.measure_link());
    send(answer);
  } else if (order.has_orders() && tasks_) {
    has_orders_ = true;
    // An attempt that does not count may be writing a path that is about to be fetched.
    if (order.orders().has_adoption()) tasks_->adopt(order.orders().adoption(), order.orders().time());
    for (const std::uint32_t source : order.orders().lost_sources()) transfer_->abandon(source);
    for (const std::string& path : order.orders().removals()) transfer_->remove(path);
    for (const wire::Fetch& fetch : order.orders().fetches()) transfer_->fetch(fetch);
    calls_.take(order.orders());
    tasks_->take(order.orders());
    if (order.orders().has_adoption()) unsent_.mutable_reports()->set_has_adopted(true);
  } else if (order.has_stop() && tasks_) {
    order.stop().ends_grace() ? tasks_->end_grace() : tasks_->stop_all();
  } else if (order.has_save() && tasks_) {
    saving_ = std::async(std::launch::async, [files = tasks_->saved_files(), save = order.save()] {
      return files.save(save.paths());
    });
  } else if (order.has_leave()) {
    is_sent_away_ = order.leave().expects_no_answer();
    leave("the coordinator has no more use for this node");
  }
}

void Service::report_if_due() {
  if (!tasks_) return;
  if (saving_.valid() && saving_.wait_for(wire::Timeout{0}) == std::future_status::ready) {
    wire::FromAgent message;
    message.set_saved(saving_.get());
    send(message);
  }
  if (!tasks_->trouble().empty() && !std::exchange(has_told_trouble_, true)) {
    wire::FromAgent message;
    message.set_trouble(tasks_->trouble());
    send(message);
  }
  wire::Reports& reports = *unsent_.mutable_reports();
  holdings_.take_unsent(reports);
  for (wire::FetchEnded& result : transfer_->take_results())
    holdings_.on_fetched(*reports.add_fetched() = std::move(result));
  const bool are_ends_due =
      reports.attempts_size() > 0 && (std::cmp_greater_equal(reports.attempts_size(), tasks_->held_count()) ||
                                      since_report_.elapsed() >= kLongestReportDelay);
  if (!are_ends_due && reports.fetched().empty() && reports.returned().empty() && reports.calls().empty() &&
      !reports.has_adopted())
    return;
  send(unsent_);
  reports.Clear();
  since_report_.restart();
}

/// An agent that is leaving reports nothing more, because its tasks did not fail by themselves.
void Service::send(const wire::FromAgent& message) {
  if (!is_leaving_) coordinator_.send(message);
}

void Service::leave(std::string_view why) {
  if (std::exchange(is_leaving_, true)) return;
  spdlog::info("leaving: {}", why);
  if (tasks_) tasks_->stop_all();
}

void Service::rejoin() {
  wire::Hello kept = holdings_.begin_incarnation();
  const bool has_lapsed = lease_->has_lapsed();
  if (tasks_) {
    tasks_->begin_incarnation(has_lapsed, kept);
    transfer_->abandon_all();
  }
  unsent_.Clear();
  has_told_trouble_ = false;
  coordinator_.begin_incarnation(kept, has_lapsed);
  spdlog::warn("cut off from the coordinator: trying to rejoin, with {}",
               counted(kept.attempts().size(), "attempt"));
}

}  // namespace weft::agent
