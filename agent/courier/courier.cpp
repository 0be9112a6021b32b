#include "weft/courier/courier.hpp"

#include <array>

#include "weft/courier/local_folder.hpp"

namespace weft {

Courier::Courier(wire::Transport& transport, bool loopback_only, const os::Path& local_folder)
    : local_folder_(local_folder),
      sender_(transport, loopback_only, local_folder),
      receiver_(transport, local_folder, results_),
      thread_([this] { serve(); }) {}

void Courier::remove(const std::string& path) { errands_.post(in_local_folder(local_folder_, path)); }

void Courier::serve() {
  constexpr wire::Timeout kBetweenLooksAtDeadlines{5};
  while (true) {
    std::vector<zmq::socket_ref> sockets = receiver_.sockets();
    sockets.push_back(sender_.socket());
    wire::wait_for_input(sockets, std::array{errands_.descriptor()}, kBetweenLooksAtDeadlines);
    const auto errands = errands_.take_all();
    // Removing a large file takes long, so the link is put to work first.
    for (const auto& errand : errands) {
      if (std::holds_alternative<Leave>(errand)) return;
      if (const auto* order = std::get_if<wire::Fetch>(&errand)) receiver_.fetch(*order);
    }
    sender_.advance();
    receiver_.advance();
    for (const auto& errand : errands) {
      if (const auto* path = std::get_if<os::Path>(&errand)) os::remove_tree(*path);
    }
  }
}

}  // namespace weft
