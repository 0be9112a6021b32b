#pragma once

#include <functional>
#include <optional>

#include "base/os/files.hpp"

namespace weft {

/// What a user asks of a live run.
struct RunRequest {
  std::string command;
  std::string task;
};

struct RunAnswer {
  bool is_refusal = false;
  std::string text;
};

/// Passes requests to a run's coordinator from any host, as files in a folder that only the run's owner may
/// enter. The coordinator also ignores a file of anyone else's.
class RequestFolder {
 public:
  explicit RequestFolder(os::Path path) : path_(std::move(path)) {}

  /// The coordinator calls this first. It drops the requests that an earlier one has left.
  void open() const;
  void answer_all(const std::function<RunAnswer(const RunRequest&)>& answer) const;
  /// The coordinator calls this last. The answers that it has given can still be read.
  void close() const;

  bool is_open() const;
  /// Waits for the answer while `is_alive` holds. Gives nothing, and withdraws the request, if none comes.
  std::optional<RunAnswer> ask(const RunRequest& request, const std::function<bool()>& is_alive) const;

 private:
  os::Path open_mark() const { return path_ / "open"; }

  os::Path path_;
};

}  // namespace weft
