#include "agent/probe/link_probe.hpp"

#include "base/os/stopwatch.hpp"

namespace weft::agent {
namespace {

using wire::Timeout;

constexpr Timeout kPeerTimeout{5};
/// The warm-up lets TCP's window open and a rate limiter's burst pass.
constexpr Timeout kLinkWarmUp{0.04};
constexpr Timeout kLinkTimed{0.16};
constexpr std::size_t kChunkBytes = std::size_t{64} << 10U;
constexpr int kChunksInFlight = 32;
constexpr int kPings = 10;

bool await_answer(wire::Caller& peer) {
  wire::LinkProbe answer;
  for (const os::Stopwatch watch; !peer.receive(answer);) {
    if (watch.elapsed() > kPeerTimeout) return false;
    wire::wait_for_input({peer.socket()}, {}, kPeerTimeout);
  }
  return true;
}

/// Returns half the shortest round trip.
Timeout measure_latency(wire::Caller& peer) {
  Timeout shortest = kPeerTimeout;
  for (int ping = 0; ping < kPings; ++ping) {
    const os::Stopwatch watch;
    if (!peer.send(wire::LinkProbe()) || !await_answer(peer)) break;
    shortest = std::min(shortest, watch.elapsed());
  }
  return shortest / 2;
}

/// Returns the least-squares slope of the arrival times. Answers come in bursts on a busy node, so the first
/// and last alone would mislead.
double seconds_between(const std::vector<double>& arrivals) {
  const double middle = static_cast<double>(arrivals.size() - 1) / 2;
  double covariance = 0;
  double variance = 0;
  for (std::size_t index = 0; index < arrivals.size(); ++index) {
    const double offset = static_cast<double>(index) - middle;
    covariance += offset * arrivals[index];
    variance += offset * offset;
  }
  return covariance / variance;
}

void measure_stream(wire::Caller& peer, double share_of_time, wire::LinkMeasured& link) {
  constexpr std::size_t kFewestArrivals = 4;
  wire::LinkProbe chunk;
  chunk.mutable_filler()->resize(kChunkBytes);
  const double cpu_before = os::process_cpu_seconds();
  int sent = 0;
  for (; sent < kChunksInFlight; ++sent) peer.send(chunk);
  std::vector<double> arrivals;
  for (const os::Stopwatch watch;
       watch.elapsed() < (kLinkWarmUp + kLinkTimed) * share_of_time || arrivals.size() < kFewestArrivals;) {
    if (!await_answer(peer) || !peer.send(chunk)) return;
    ++sent;
    if (watch.elapsed() > kLinkWarmUp * share_of_time) arrivals.push_back(watch.elapsed().count());
  }
  link.set_bytes_per_second(kChunkBytes / seconds_between(arrivals));
  link.set_cpu_seconds_per_byte((os::process_cpu_seconds() - cpu_before) / sent / kChunkBytes);
}

}  // namespace

wire::LinkMeasured measure_link(wire::Transport& transport, const wire::MeasureLink& order) {
  wire::LinkMeasured link;
  try {
    wire::Caller caller = wire::Caller::connect(transport, order.peer(), kPeerTimeout * 2);
    if (order.only_connects()) return link;
    link.set_latency_seconds(measure_latency(caller).count());
    measure_stream(caller, order.quick() ? 0.05 : 1, link);
  } catch (const wire::NetworkError& failure) {
    link.set_failure(failure.what());
  }
  return link;
}

void answer_link_probes(wire::Listener& listener) {
  wire::LinkProbe probe;
  while (const auto peer = listener.receive(probe)) listener.send(*peer, wire::LinkProbe());
}

}  // namespace weft::agent
