#include "weft/courier/receiver.hpp"

#include <fmt/core.h>

#include "weft/courier/local_folder.hpp"

namespace weft {

Receiver::Source& Receiver::source_for(const wire::Fetch& order) {
  // Each connection takes two descriptors.
  constexpr std::size_t kMostKeptOpen = 64;
  constexpr wire::Timeout kConnectPatience{10};
  if (const auto known = sources_.find(order.source()); known != sources_.end()) return known->second;
  if (sources_.size() >= kMostKeptOpen)
    std::erase_if(sources_, [](const auto& any) { return any.second.parcels.empty(); });
  // Trying holds up this node's other transfers, so a source that just failed is not tried for each file.
  const auto failure = since_unreachable_.find(order.source());
  const bool is_hopeless =
      failure != since_unreachable_.end() && failure->second.elapsed() < kConnectPatience;
  auto caller = is_hopeless ? std::nullopt
                            : wire::Caller::connect(*transport_, order.source_endpoint(), kConnectPatience);
  if (!caller) {
    if (!is_hopeless) since_unreachable_[order.source()].restart();
    throw std::runtime_error(fmt::format("cannot reach its TCP port {}", order.source_endpoint().port()));
  }
  return sources_.emplace(order.source(), Source{std::move(*caller)}).first->second;
}

void Receiver::fetch(const wire::Fetch& order) {
  Incoming parcel{order.file()};
  try {
    if (!drafts_) drafts_.emplace(local_folder_.parent_path());
    Source& source = source_for(order);
    wire::Pull pull;
    pull.set_parcel(++last_parcel_);
    pull.set_path(order.path());
    parcel.unpacker = std::make_unique<Unpacker>(drafts_->path() / std::to_string(last_parcel_),
                                                 in_local_folder(local_folder_, order.path()));
    if (!source.caller.send(pull)) {
      if (source.parcels.empty()) sources_.erase(order.source());
      throw std::runtime_error("the connection broke");
    }
    if (source.parcels.empty()) source.since_heard.restart();
    source.parcels.emplace(last_parcel_, std::move(parcel));
  } catch (const std::exception& failure) {
    report(order.source(), {order.file()}, failure.what());
  }
}

std::vector<zmq::socket_ref> Receiver::sockets() {
  std::vector<zmq::socket_ref> open;
  open.reserve(sources_.size());
  for (auto& [node, source] : sources_) open.push_back(source.caller.socket());
  return open;
}

void Receiver::report(std::uint32_t node, const Incoming& parcel, const std::string& error) {
  wire::FetchEnded result;
  result.set_file(parcel.file);
  result.set_source(node);
  result.set_error(error);
  result.set_bytes(parcel.unpacker ? parcel.unpacker->bytes() : 0);
  result.set_seconds(parcel.age.elapsed().count());
  results_->post(std::move(result));
}

void Receiver::take(std::uint32_t node, Source& source, const wire::Piece& piece) {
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
  source.caller.send(answer);
  if (!error.empty() || piece.is_last()) report(node, source.parcels.extract(parcel).mapped(), error);
}

void Receiver::advance() {
  // So that one fast source does not keep the others, or new orders, waiting.
  constexpr int kMostAtOnce = 8;
  constexpr wire::Timeout kSenderPatience{60};
  wire::Piece piece;
  for (auto entry = sources_.begin(); entry != sources_.end();) {
    auto& [node, source] = *entry;
    for (int taken = 0; taken < kMostAtOnce && source.caller.receive(piece); ++taken) {
      take(node, source, piece);
      source.since_heard.restart();
    }
    if (source.since_heard.elapsed() < kSenderPatience) {
      ++entry;
      continue;
    }
    for (const auto& [id, parcel] : source.parcels) report(node, parcel, "nothing came for a minute");
    entry = sources_.erase(entry);
  }
}

}  // namespace weft
