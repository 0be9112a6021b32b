#pragma once

#include <memory>
#include <mutex>

#include "client/ssh/session.hpp"
#include "client/tasks/protocol.hpp"

namespace weft::client {

/// An SSH session that starts when it is first needed, and again after it drops. One thread uses it at a
/// time.
class Link {
 public:
  Link(Host host, Prompts prompts, std::stop_token stop = {})
      : host_(std::move(host)), prompts_(prompts), stop_(std::move(stop)) {}

  /// If the connection drops, `exchange` is run again from its start, up to three times in all.
  void use(const std::function<void(const Channel&)>& exchange);

  template <class Question>
  typename Question::Reply ask(const Question& question) {
    typename Question::Reply reply;
    use([&](const Channel& channel) { reply = client::ask(channel, question); });
    return reply;
  }

 private:
  Host host_;
  Prompts prompts_;
  std::stop_token stop_;
  std::mutex mutex_;
  std::unique_ptr<Session> session_;
};

}  // namespace weft::client
