#pragma once

#include <stdexcept>
#include <string>

namespace weft::client {

/// A cluster's login node.
struct Host {
  /// As ssh takes it: `user@login.example.org`, or a name from ~/.ssh/config.
  std::string name;
  /// weft there, if a login shell does not find it.
  std::string program = "weft";
  /// Where jobs' files go there. It must be shared with the nodes, and is relative to the home folder.
  std::string folder = "weft-jobs";
};

/// Trying again may mend it: the network is down, the connection dropped, or a file changed on its way.
class Interruption : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Only a person can mend it: the login was refused, or weft there is missing or does not match.
class AccessError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace weft::client
