#include <list>

#include <gmock/gmock.h>

#include "base/os/files.hpp"
#include "runtime/wire/addresses.hpp"
#include "runtime/wire/bootstrap.hpp"
#include "runtime/wire/sockets.hpp"

namespace weft::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::FieldsAre;
using testing::HasSubstr;
using testing::Optional;
using testing::ThrowsMessage;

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
  wire::Listener listener_{transport_, wire::on_loopback()};
};

TEST_F(Wire, OnlyAHolderOfTheRunsKeyGetsThrough) {
  EXPECT_FALSE(gets_through([](zmq::socket_t&) {}, wire::Timeout(0.3)));
  EXPECT_FALSE(gets_through(with_key(wire::RunKey::generate()), wire::Timeout(0.3)));
  EXPECT_TRUE(gets_through(with_key(transport_.key()), wire::Timeout(30)));
}

TEST_F(Wire, ACallerSkipsAnAddressThatDoesNotAnswer) {
  wire::Endpoint endpoint = listener_.endpoint();
  endpoint.set_addresses(0, "127.0.0.2");
  endpoint.add_addresses("127.0.0.1");
  EXPECT_NO_THROW(wire::Caller::connect(transport_, endpoint, wire::Timeout(30)));
}

TEST_F(Wire, ACallerDoesNotTrustAListenerOfAnotherRun) {
  wire::Transport other(wire::RunKey::generate());
  EXPECT_THROW(wire::Caller::connect(other, listener_.endpoint(), wire::Timeout(0.3)), wire::NetworkError);
}

TEST_F(Wire, ACallerSaysWhichAddressRefusedIt) {
  wire::Endpoint endpoint = listener_.endpoint();
  endpoint.set_addresses(0, "127.0.0.2");
  EXPECT_THAT(
      [&] { wire::Caller::connect(transport_, endpoint, std::chrono::hours(1)); },
      ThrowsMessage<wire::NetworkError>("127.0.0.2:" + std::to_string(endpoint.port()) + " (refused)"));
}

TEST_F(Wire, ListenersShareARangeUntilItIsFull) {
  wire::Listening range = wire::on_loopback();
  range.set_lowest_port(listener_.endpoint().port() - 4);
  range.set_highest_port(listener_.endpoint().port() + 4);
  range.set_setting("the setting");
  std::list<wire::Listener> listeners;
  EXPECT_THAT(
      [&] {
        while (listeners.size() < 9) listeners.emplace_back(transport_, range);
      },
      ThrowsMessage<wire::NetworkError>(AllOf(HasSubstr("is in use"), HasSubstr("widen the setting"))));
  std::set<std::uint32_t> ports{listener_.endpoint().port()};
  for (const wire::Listener& listener : listeners) ports.insert(listener.endpoint().port());
  EXPECT_EQ(ports.size(), listeners.size() + 1);
  EXPECT_GT(listeners.size(), 1);
  EXPECT_GE(*ports.begin(), range.lowest_port());
  EXPECT_LE(*ports.rbegin(), range.highest_port());
}

TEST(Addresses, AnotherHostIsNotLookedForOnThisOne) {
  wire::Endpoint endpoint;
  for (const char* address : {"192.0.2.1", "2001:db8::1", "127.0.0.1", "::1"})
    endpoint.add_addresses(address);
  EXPECT_THAT(wire::addresses_to_try(endpoint), ElementsAre("192.0.2.1", "2001:db8::1"));
}

TEST(AgentFailures, ALineIsReadAfterSrunsLabel) {
  const os::Fd output = os::memory_file();
  wire::write_agent_failure(output.get(), {"node 2", "two\nlines"});
  const auto failure = wire::parse_agent_failure("1: " + os::read_from_start(output, "output"));
  EXPECT_THAT(failure, Optional(FieldsAre("node 2", "two lines\n")));
  EXPECT_FALSE(wire::parse_agent_failure("welcome to the cluster"));
}

}  // namespace
}  // namespace weft::test
