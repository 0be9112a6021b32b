#include "runtime/wire/transport.hpp"

#include <array>
#include <stdexcept>

#include <zmq_addon.hpp>

#include "base/os/process.hpp"

namespace weft::wire {
namespace {

/// This is a key's length in ZeroMQ's printable encoding.
constexpr std::size_t kKeyLength = 40;
/// This also bounds what a stranger can make us buffer before its handshake fails.
constexpr std::int64_t kLargestMessage = std::int64_t{2} << 20U;
constexpr int kHandshakeMilliseconds = 10'000;

/// Answers ZAP (ZeroMQ RFC 27), without which CURVE encrypts but lets any client in.
void admit_only(zmq::socket_t requests, const std::string& public_half) {
  constexpr std::size_t kRequestIdFrame = 1;
  constexpr std::size_t kMechanismFrame = 5;
  constexpr std::size_t kClientKeyFrame = 6;
  std::array<std::uint8_t, 32> expected{};
  zmq_z85_decode(expected.data(), public_half.c_str());
  try {
    while (true) {
      const zmq::multipart_t request(requests);
      const bool admitted = request.size() > kClientKeyFrame && request.peekstr(kMechanismFrame) == "CURVE" &&
                            request.peekstr(kClientKeyFrame) == std::string(expected.begin(), expected.end());
      zmq::multipart_t reply;
      for (const std::string& frame : std::vector<std::string>{"1.0", request.peekstr(kRequestIdFrame),
                                                               admitted ? "200" : "400", "", "", ""}) {
        reply.addstr(frame);
      }
      reply.send(requests);
    }
  } catch (const zmq::error_t& error) {
    if (error.num() != ETERM) throw;
  }
}

}  // namespace

RunKey RunKey::generate() {
  std::array<char, kKeyLength + 1> public_half{};
  std::array<char, kKeyLength + 1> secret{};
  if (zmq_curve_keypair(public_half.data(), secret.data()) != 0) {
    throw std::runtime_error("this ZeroMQ was built without CURVE encryption");
  }
  return {secret.data(), public_half.data()};
}

RunKey RunKey::from_secret(std::string secret) {
  std::array<char, kKeyLength + 1> public_half{};
  if (secret.size() != kKeyLength || zmq_curve_public(public_half.data(), secret.c_str()) != 0) {
    throw std::runtime_error("the run's key is not valid");
  }
  return {std::move(secret), public_half.data()};
}

Transport::Transport(RunKey key) : key_(std::move(key)) {
  // Anyone can open connections, and each holds a descriptor until its handshake fails.
  os::allow_all_descriptors();
  zmq::socket_t requests(context_, zmq::socket_type::rep);
  requests.set(zmq::sockopt::linger, 0);
  requests.bind("inproc://zeromq.zap.01");
  authenticator_ = std::thread(admit_only, std::move(requests), key_.public_half);
}

Transport::~Transport() {
  context_.shutdown();
  authenticator_.join();
}

zmq::socket_t Transport::new_socket(zmq::socket_type type) {
  zmq::socket_t socket(context_, type);
  socket.set(zmq::sockopt::linger, 0);
  socket.set(zmq::sockopt::maxmsgsize, kLargestMessage);
  // A full queue would drop or block. What is in flight is bounded by the cores instead.
  socket.set(zmq::sockopt::sndhwm, 0);
  socket.set(zmq::sockopt::curve_secretkey, key_.secret);
  return socket;
}

zmq::socket_t Transport::server_socket() {
  zmq::socket_t socket = new_socket(zmq::socket_type::router);
  socket.set(zmq::sockopt::curve_server, true);
  socket.set(zmq::sockopt::zap_domain, "weft");
  socket.set(zmq::sockopt::router_mandatory, true);
  socket.set(zmq::sockopt::handshake_ivl, kHandshakeMilliseconds);
  socket.set(zmq::sockopt::backlog, 4096);
  return socket;
}

zmq::socket_t Transport::client_socket() {
  zmq::socket_t socket = new_socket(zmq::socket_type::dealer);
  socket.set(zmq::sockopt::curve_publickey, key_.public_half);
  socket.set(zmq::sockopt::curve_serverkey, key_.public_half);
  return socket;
}

}  // namespace weft::wire
