#include "weft/courier/courier.hpp"

#include <array>

#include <fmt/core.h>

namespace weft {

Courier::Courier(wire::Transport& transport, bool loopback_only, const LocalFolders& folders,
                 wire::Timing timing)
    : folders_(folders),
      sender_(transport, loopback_only, folders.files, shelf_, timing.node_timeout * 1.5),
      // A source that is lost must be noticed as such before fetching from it counts as a failure.
      receiver_(transport, folders, shelf_, results_, timing.node_timeout * 1.5),
      thread_([this] { serve(); }) {}

void Courier::offer(const std::string& path) {
  if (!in_local_folder(folders_.files, path).empty()) shelf_.add(path);
}

void Courier::remove(const std::string& path) {
  shelf_.remove(path);
  const os::Path file = in_local_folder(folders_.files, path);
  os::Path rubbish = folders_.drafts / fmt::format("removed-{}", ++removals_);
  std::error_code is_read_only;
  std::filesystem::rename(file, rubbish, is_read_only);
  if (is_read_only) return os::remove_tree(file);
  errands_.post(std::move(rubbish));
}

void Courier::abandon_all() {
  AbandonAll errand;
  const std::future<void> done = errand.done.get_future();
  errands_.post(std::move(errand));
  done.wait();
  results_.take_all();
}

void Courier::serve() {
  while (true) {
    std::vector<zmq::socket_ref> sockets = receiver_.sockets();
    sockets.push_back(sender_.socket());
    wire::wait_for_input(sockets, std::array{errands_.descriptor()}, receiver_.patience());
    auto errands = errands_.take_all();
    // Removing a large file takes long, so the link is put to work first.
    for (auto& errand : errands) {
      if (std::holds_alternative<Leave>(errand)) return;
      if (const auto* order = std::get_if<wire::Fetch>(&errand)) receiver_.fetch(*order);
      if (const auto* lost = std::get_if<Abandon>(&errand)) receiver_.abandon(lost->source, "it is lost");
      if (auto* all = std::get_if<AbandonAll>(&errand)) {
        receiver_.forget_all();
        all->done.set_value();
      }
    }
    sender_.advance();
    receiver_.advance();
    for (const auto& errand : errands) {
      if (const auto* path = std::get_if<os::Path>(&errand)) os::remove_tree(*path);
    }
  }
}

}  // namespace weft
