#include "agent/transfer/file_transfer.hpp"

#include <array>

#include <fmt/core.h>

namespace weft::agent {

FileTransfer::FileTransfer(wire::Transport& transport, const wire::Listening& listening,
                           const LocalFolders& folders, wire::Timing timing)
    : folders_(folders),
      sender_(transport, listening, folders.files, served_files_, timing.node_timeout * 1.5),
      // A source that is lost must be noticed as such before fetching from it counts as a failure.
      receiver_(transport, folders, served_files_, results_, timing.node_timeout * 1.5),
      thread_([this] { serve(); }) {}

void FileTransfer::offer(const std::string& path) {
  if (is_node_local(path)) served_files_.add(path);
}

void FileTransfer::remove(const std::string& path) {
  served_files_.remove(path);
  const os::Path file = in_local_folder(folders_.files, path);
  os::Path discarded = folders_.drafts / fmt::format("removed-{}", ++removals_);
  std::error_code is_read_only;
  std::filesystem::rename(file, discarded, is_read_only);
  if (is_read_only) return os::remove_tree(file);
  jobs_.post(std::move(discarded));
}

void FileTransfer::abandon_all() {
  AbandonAll job;
  const std::future<void> done = job.done.get_future();
  jobs_.post(std::move(job));
  done.wait();
  results_.take_all();
}

void FileTransfer::serve() {
  while (true) {
    std::vector<zmq::socket_ref> sockets = receiver_.sockets();
    sockets.push_back(sender_.socket());
    wire::wait_for_input(sockets, std::array{jobs_.descriptor()}, receiver_.timeout());
    auto jobs = jobs_.take_all();
    // Removing a large file takes long, so the link is put to work first.
    for (auto& job : jobs) {
      if (std::holds_alternative<Leave>(job)) return;
      if (const auto* order = std::get_if<wire::Fetch>(&job)) receiver_.fetch(*order);
      if (const auto* lost = std::get_if<Abandon>(&job)) receiver_.abandon(lost->source, "it is lost");
      if (auto* all = std::get_if<AbandonAll>(&job)) {
        receiver_.forget_all();
        all->done.set_value();
      }
    }
    sender_.advance();
    receiver_.advance();
    for (const auto& job : jobs) {
      if (const auto* path = std::get_if<os::Path>(&job)) os::remove_tree(*path);
    }
  }
}

}  // namespace weft::agent
