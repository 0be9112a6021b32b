#pragma once

#include <map>

#include "base/os/files.hpp"
#include "runtime/wire/messages.pb.h"

namespace weft::agent {

/// Passes the calls of captured jobs' commands to the coordinator, and its answers back. A command sends its
/// call, closes that direction of its connection, and reads the answer.
class CallRelay {
 public:
  explicit CallRelay(os::Path socket);

  /// It begins to listen when the first captured job is ordered.
  void take(const wire::Orders& orders);
  std::vector<int> descriptors() const;
  /// It has something to do that no descriptor will show.
  bool is_busy() const;
  /// Adds the calls that have come in whole.
  void advance(wire::Reports& reports);

 private:
  enum class Stage : std::uint8_t { reading, unsent, sent, writing };

  struct Connection {
    os::Fd socket;
    Stage stage = Stage::reading;
    /// This is the call, and later what is left to write of the answer.
    std::string bytes;
  };

  /// These say whether the connection is of further use.
  static bool read_call(Connection& connection);
  static bool write_answer(Connection& connection);

  os::Path path_;
  os::Fd listener_;
  std::map<std::uint64_t, Connection> connections_;
  std::uint64_t next_number_;
};

}  // namespace weft::agent
