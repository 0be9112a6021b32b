#pragma once

#include <string>
#include <thread>

#include <zmq.hpp>

namespace weft::wire {

/// The CURVE key pair that all of one run's processes share. It is never written to a file.
struct RunKey {
  std::string secret;
  std::string public_half;

  static RunKey generate();
  static RunKey from_secret(std::string secret);
};

/// Makes sockets that are encrypted, and that talk only to holders of the run's key. It must outlive them.
class Transport {
 public:
  explicit Transport(RunKey key);
  Transport(const Transport&) = delete;
  Transport& operator=(const Transport&) = delete;
  ~Transport();

  const RunKey& key() const { return key_; }
  zmq::socket_t server_socket();
  zmq::socket_t client_socket();

 private:
  zmq::socket_t new_socket(zmq::socket_type type);

  RunKey key_;
  zmq::context_t context_;
  std::thread authenticator_;
};

}  // namespace weft::wire
