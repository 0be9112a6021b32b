#include "agent/transfer/receiver.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace weft::agent {

void Receiver::fetch(const wire::Fetch& order) {
  // Each connection takes two descriptors.
  constexpr std::size_t kMostKeptOpen = 64;
  if (sources_.size() >= kMostKeptOpen && !sources_.contains(order.source()))
    std::erase_if(sources_, [](const auto& any) { return any.second.streams.empty(); });
  Source& source = sources_[order.source()];
  if (source.streams.empty()) {
    source.since_received.restart();
    // The node may have a new agent by now.
    if (source.endpoint.port() != order.source_endpoint().port()) source.caller.reset();
    source.dialer.reset();
    source.endpoint = order.source_endpoint();
  }
  const os::Path draft = folders_.drafts / std::to_string(++last_stream_);
  source.streams.emplace(
      last_stream_,
      Incoming{order, std::make_unique<Unpacker>(draft, in_local_folder(folders_.files, order.path()))});
}

void Receiver::abandon(std::uint32_t node, const std::string& why) {
  const auto source = sources_.extract(node);
  if (!source) return;
  for (const auto& [id, stream] : source.mapped().streams) report(stream, why);
}

std::vector<zmq::socket_ref> Receiver::sockets() {
  std::vector<zmq::socket_ref> open;
  for (auto& [node, source] : sources_) {
    if (source.caller) open.push_back(source.caller->socket());
  }
  return open;
}

/// The end of a handshake wakes nobody, so it is polled for, ever less often.
wire::Timeout Receiver::timeout() const {
  wire::Timeout timeout = longest_silence_ / 20;
  for (const auto& [node, source] : sources_) {
    if (!source.caller) timeout = std::min(timeout, source.since_received.elapsed() / 4);
  }
  return timeout;
}

void Receiver::report(const Incoming& stream, const std::string& error, bool is_gone) {
  if (error.empty()) served_files_->add(stream.order.path());
  wire::FetchEnded result;
  result.set_file(stream.order.file());
  result.set_source(stream.order.source());
  result.set_error(error);
  result.set_is_gone_at_source(is_gone);
  result.set_bytes(stream.unpacker->bytes());
  result.set_seconds(stream.age.elapsed().count());
  results_->post(std::move(result));
}

void Receiver::request_streams(Source& source) {
  try {
    if (!source.caller && !source.dialer) source.dialer.emplace(*transport_, source.endpoint);
    if (source.dialer) source.caller = source.dialer->advance();
  } catch (const std::exception&) {
    return;  // no descriptor is free just now
  }
  if (!source.caller) return;
  source.dialer.reset();
  for (auto& [id, stream] : source.streams) {
    if (stream.is_asked_for) continue;
    wire::Pull pull;
    pull.set_stream(id);
    pull.set_path(stream.order.path());
    stream.is_asked_for = source.caller->send(pull);
  }
}

void Receiver::take(Source& source, wire::Caller& caller, const wire::Chunk& chunk) {
  const auto stream = source.streams.find(chunk.stream());
  if (stream == source.streams.end()) return;
  std::string error = chunk.error();
  try {
    if (error.empty()) stream->second.unpacker->take(chunk);
  } catch (const std::runtime_error& failure) {
    error = failure.what();
  }
  wire::Pull answer;
  answer.set_stream(chunk.stream());
  answer.set_abandon(!error.empty());
  caller.send(answer);
  if (!error.empty() || chunk.is_last())
    report(source.streams.extract(stream).mapped(), error, chunk.is_gone());
}

void Receiver::advance() {
  // The limit stops one fast source from keeping the others, or new orders, waiting.
  constexpr int kMostAtOnce = 8;
  wire::Chunk chunk;
  std::vector<std::uint32_t> silent;
  for (auto& [node, source] : sources_) {
    request_streams(source);
    std::optional<wire::Caller>& caller = source.caller;
    for (int taken = 0; caller && taken < kMostAtOnce && caller->receive(chunk); ++taken) {
      take(source, *caller, chunk);
      source.since_received.restart();
    }
    if (source.since_received.elapsed() >= longest_silence_) silent.push_back(node);
  }
  for (const std::uint32_t node : silent) {
    abandon(node, fmt::format("nothing came from its TCP port {} for {:g}s",
                              sources_.at(node).endpoint.port(), longest_silence_.count()));
  }
}

}  // namespace weft::agent
