#pragma once

#include <stdexcept>
#include <string>

namespace weft::client {

/// A cluster's login node.
struct Host {
  /// The name as ssh takes it: `user@login.example.org`, or a name from ~/.ssh/config.
  std::string name;
  /// The path of weft on the host. Set it if a login shell does not find weft.
  std::string program = "weft";
  /// The folder on the host for jobs' files, relative to the home folder. The compute nodes must see it.
  std::string folder = "weft-jobs";
};

/// An error that trying again may mend: the network is down, the connection dropped, or a file changed in
/// transit.
class Interruption : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// An error that only a person can mend: the login was refused, or the host's weft is missing or does not
/// match.
class AccessError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace weft::client
