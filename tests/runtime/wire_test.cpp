#include <gtest/gtest.h>

#include "runtime/wire/sockets.hpp"

namespace weft::test {
namespace {

class Wire : public ::testing::Test {
 protected:
  /// Whether a hello from a socket that `prepare` set up reaches the listener.
  bool gets_through(const std::function<void(zmq::socket_t&)>& prepare, wire::Timeout timeout) {
    zmq::context_t context;
    zmq::socket_t socket(context, zmq::socket_type::dealer);
    socket.set(zmq::sockopt::linger, 0);
    prepare(socket);
    socket.connect("tcp://127.0.0.1:" + std::to_string(listener_.endpoint().port()));
    wire::FromAgent message;
    message.mutable_hello()->set_node("n");
    static_cast<void>(socket.send(zmq::buffer(message.SerializeAsString()), zmq::send_flags::dontwait));
    wire::wait_for_input({listener_.socket()}, {}, timeout);
    return listener_.receive(message).has_value();
  }

  auto with_key(const wire::RunKey& key) const {
    return [this, key](zmq::socket_t& socket) {
      socket.set(zmq::sockopt::curve_serverkey, transport_.key().public_half);
      socket.set(zmq::sockopt::curve_publickey, key.public_half);
      socket.set(zmq::sockopt::curve_secretkey, key.secret);
    };
  }

  wire::Transport transport_{wire::RunKey::generate()};
  wire::Listener listener_{transport_, true};
};

TEST_F(Wire, OnlyAHolderOfTheRunsKeyGetsThrough) {
  EXPECT_FALSE(gets_through([](zmq::socket_t&) {}, wire::Timeout(0.3)));
  EXPECT_FALSE(gets_through(with_key(wire::RunKey::generate()), wire::Timeout(0.3)));
  EXPECT_TRUE(gets_through(with_key(transport_.key()), wire::Timeout(30)));
}

TEST_F(Wire, ACallerSkipsAnAddressThatDoesNotAnswer) {
  wire::Endpoint endpoint = listener_.endpoint();
  endpoint.set_hosts(0, "127.0.0.2");
  endpoint.add_hosts("127.0.0.1");
  EXPECT_TRUE(wire::Caller::connect(transport_, endpoint, wire::Timeout(30)));
}

TEST_F(Wire, ACallerDoesNotTrustAListenerOfAnotherRun) {
  wire::Transport other(wire::RunKey::generate());
  EXPECT_FALSE(wire::Caller::connect(other, listener_.endpoint(), wire::Timeout(0.3)));
}

}  // namespace
}  // namespace weft::test
