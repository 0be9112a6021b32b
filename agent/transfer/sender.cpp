#include "agent/transfer/sender.hpp"

#include <algorithm>

#include "agent/transfer/local_folders.hpp"

namespace weft::agent {

void Sender::take_pulls() {
  wire::Pull pull;
  while (const auto peer = listener_.receive(pull)) {
    const Key key{*peer, pull.stream()};
    if (!pull.path().empty() && !served_files_->holds(pull.path())) {
      refuse(key, "it is no file of this run on that node", true);
    } else if (!pull.path().empty()) {
      streams_.emplace(key, Outgoing{Packer(in_local_folder(local_folder_, pull.path()))});
    } else if (pull.abandon()) {
      streams_.erase(key);
    } else if (const auto stream = streams_.find(key); stream != streams_.end()) {
      --stream->second.unacknowledged;
    }
  }
}

void Sender::refuse(const Key& key, const std::string& why, bool is_gone) {
  wire::Chunk chunk;
  chunk.set_stream(key.second);
  chunk.set_error(why);
  chunk.set_is_gone(is_gone);
  listener_.send(key.first, chunk);
}

void Sender::send_chunk(const Key& key, Outgoing& stream) {
  wire::Chunk chunk;
  try {
    stream.packer.fill(chunk);
  } catch (const std::runtime_error& failure) {
    const auto* const system = dynamic_cast<const std::system_error*>(&failure);
    refuse(key, failure.what(),
           system != nullptr && (system->code() == std::errc::no_such_file_or_directory ||
                                 system->code() == std::errc::io_error));
    stream.is_all_sent = true;
    stream.unacknowledged = 0;
    return;
  }
  chunk.set_stream(key.second);
  stream.since_sent.restart();
  const bool is_sent = listener_.send(key.first, chunk);
  stream.is_all_sent = chunk.is_last() || !is_sent;
  stream.unacknowledged = is_sent ? stream.unacknowledged + 1 : 0;
}

void Sender::advance() {
  // This many chunks in flight keep a link busy while a CPU quota holds either end back.
  constexpr int kMostForOne = 8;
  constexpr int kMostForAll = 64;
  take_pulls();
  std::erase_if(streams_, [&](const auto& entry) {
    const Outgoing& stream = entry.second;
    return stream.unacknowledged == 0 ? stream.is_all_sent : stream.since_sent.elapsed() > longest_silence_;
  });

  int in_flight = 0;
  for (const auto& [key, stream] : streams_) in_flight += stream.unacknowledged;
  for (; in_flight < kMostForAll && !streams_.empty(); ++in_flight) {
    auto& [key, stream] = *std::ranges::min_element(streams_, {}, [](const auto& entry) {
      return std::tuple(entry.second.is_all_sent, entry.second.unacknowledged,
                        -entry.second.since_sent.elapsed());
    });
    if (stream.is_all_sent || stream.unacknowledged == kMostForOne) return;
    send_chunk(key, stream);
  }
}

}  // namespace weft::agent
