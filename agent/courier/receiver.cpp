#include "weft/courier/receiver.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace weft {

void Receiver::fetch(const wire::Fetch& order) {
  // Each connection takes two descriptors.
  constexpr std::size_t kMostKeptOpen = 64;
  if (sources_.size() >= kMostKeptOpen && !sources_.contains(order.source()))
    std::erase_if(sources_, [](const auto& any) { return any.second.parcels.empty(); });
  Source& source = sources_[order.source()];
  if (source.parcels.empty()) {
    source.since_heard.restart();
    // The node may have a new agent by now.
    if (source.port != order.source_endpoint().port()) source.caller.reset();
    if (!source.caller) source.dialer.emplace(*transport_, order.source_endpoint());
    source.port = order.source_endpoint().port();
  }
  const os::Path draft = folders_.drafts / std::to_string(++last_parcel_);
  source.parcels.emplace(
      last_parcel_,
      Incoming{order, std::make_unique<Unpacker>(draft, in_local_folder(folders_.files, order.path()))});
}

void Receiver::abandon(std::uint32_t node, const std::string& why) {
  const auto source = sources_.extract(node);
  if (!source) return;
  for (const auto& [id, parcel] : source.mapped().parcels) report(parcel, why);
}

std::vector<zmq::socket_ref> Receiver::sockets() {
  std::vector<zmq::socket_ref> open;
  for (auto& [node, source] : sources_) {
    if (source.caller) open.push_back(source.caller->socket());
  }
  return open;
}

/// A handshake's end wakes nobody, so it is looked for, ever less often.
wire::Timeout Receiver::patience() const {
  wire::Timeout patience = longest_silence_ / 20;
  for (const auto& [node, source] : sources_) {
    if (source.dialer) patience = std::min(patience, source.since_heard.elapsed() / 4);
  }
  return patience;
}

void Receiver::report(const Incoming& parcel, const std::string& error, bool is_gone) {
  if (error.empty()) shelf_->add(parcel.order.path());
  wire::FetchEnded result;
  result.set_file(parcel.order.file());
  result.set_source(parcel.order.source());
  result.set_error(error);
  result.set_is_gone_at_source(is_gone);
  result.set_bytes(parcel.unpacker->bytes());
  result.set_seconds(parcel.age.elapsed().count());
  results_->post(std::move(result));
}

void Receiver::ask_for_parcels(Source& source) {
  try {
    if (source.dialer) source.caller = source.dialer->advance();
  } catch (const zmq::error_t&) {
    return;  // no descriptor is free just now
  }
  if (!source.caller) return;
  source.dialer.reset();
  for (auto& [id, parcel] : source.parcels) {
    if (parcel.is_asked_for) continue;
    wire::Pull pull;
    pull.set_parcel(id);
    pull.set_path(parcel.order.path());
    parcel.is_asked_for = source.caller->send(pull);
  }
}

void Receiver::take(Source& source, wire::Caller& caller, const wire::Piece& piece) {
  const auto parcel = source.parcels.find(piece.parcel());
  if (parcel == source.parcels.end()) return;
  std::string error = piece.error();
  try {
    if (error.empty()) parcel->second.unpacker->take(piece);
  } catch (const std::runtime_error& failure) {
    error = failure.what();
  }
  wire::Pull answer;
  answer.set_parcel(piece.parcel());
  answer.set_abandon(!error.empty());
  caller.send(answer);
  if (!error.empty() || piece.is_last())
    report(source.parcels.extract(parcel).mapped(), error, piece.is_gone());
}

void Receiver::advance() {
  // So that one fast source does not keep the others, or new orders, waiting.
  constexpr int kMostAtOnce = 8;
  wire::Piece piece;
  std::vector<std::uint32_t> silent;
  for (auto& [node, source] : sources_) {
    ask_for_parcels(source);
    std::optional<wire::Caller>& caller = source.caller;
    for (int taken = 0; caller && taken < kMostAtOnce && caller->receive(piece); ++taken) {
      take(source, *caller, piece);
      source.since_heard.restart();
    }
    if (source.since_heard.elapsed() >= longest_silence_) silent.push_back(node);
  }
  for (const std::uint32_t node : silent) {
    abandon(node, fmt::format("nothing came from its TCP port {} for {:g}s", sources_.at(node).port,
                              longest_silence_.count()));
  }
}

}  // namespace weft
