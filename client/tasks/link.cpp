#include "client/tasks/link.hpp"

namespace weft::client {

void Link::use(const std::function<void(const Channel&)>& exchange) {
  constexpr int kTries = 3;
  const std::scoped_lock lock(mutex_);
  for (int tries = 1;; ++tries) {
    if (!session_) session_ = std::make_unique<Session>(host_, prompts_, stop_);
    try {
      return exchange(session_->channel());
    } catch (const ChannelClosed&) {
      session_.reset();
      if (tries == kTries || stop_.stop_requested())
        throw Interruption("the connection to " + host_.name + " keeps dropping");
    } catch (...) {
      // The session may be in the middle of a message, so it cannot be used again.
      session_.reset();
      throw;
    }
  }
}

}  // namespace weft::client
