#include "runtime/fleet/fleet.hpp"

#include <thread>

#include <fcntl.h>
#include <gmock/gmock.h>
#include <sys/stat.h>

#include "base/os/files.hpp"
#include "base/os/logging.hpp"
#include "runtime/wire/bootstrap.hpp"
#include "runtime/wire/uplink.hpp"

namespace weft::test {
namespace {

using testing::ElementsAre;

wire::Hello hello_from(const std::string& node) {
  wire::Hello hello;
  hello.set_node(node);
  return hello;
}

class Sessions : public testing::Test {
 protected:
  /// Passes envelopes both ways often enough for a hello to get through.
  void exchange(wire::Uplink& agent) {
    for (int trip = 0; trip < 2; ++trip, now_ += Seconds{1}) {
      for (const wire::Envelope& envelope : agent.take_due(now_)) sessions_.receive(envelope, now_);
      for (const auto& [node, envelope] : sessions_.take_due(now_)) agent.receive(envelope);
    }
    while (sessions_.take_event()) {
    }
  }

  Seconds now_{0};
  AgentSessions sessions_{wire::Timing{}};
  wire::Uplink first_{hello_from("first"), 1, {}, now_};
  wire::Uplink late_{hello_from("late"), 2, {}, now_};
};

TEST_F(Sessions, AnAgentJoinsOnlyOnceItsNodeIsAdded) {
  const NodeId first = sessions_.add_node("first");
  exchange(first_);
  exchange(late_);
  EXPECT_FALSE(late_.lease_end());

  const NodeId late = sessions_.add_node("late");
  EXPECT_FALSE(sessions_.is_up(late));
  exchange(late_);
  EXPECT_TRUE(sessions_.is_up(late));
  EXPECT_TRUE(sessions_.is_up(first));
  EXPECT_EQ(sessions_.hello(late).node(), "late");
}

TEST_F(Sessions, ANodeThatIsReassignedHearsOnlyItsNewAgent) {
  const NodeId node = sessions_.add_node("first");
  exchange(first_);
  sessions_.reassign(node, "late");
  exchange(first_);
  EXPECT_FALSE(sessions_.is_up(node));
  exchange(late_);
  EXPECT_EQ(sessions_.hello(node).node(), "late");
}

TEST_F(Sessions, ANameIsAddedOnlyOnce) {
  sessions_.add_node("first");
  EXPECT_THROW(sessions_.add_node("first"), std::invalid_argument);
}

/// Stands in for an agent that reads its standard input from `pipe`. It answers each order with its node's
/// name.
void serve(const std::string& node, const os::Path& pipe) {
  const os::Fd input = os::open_file(pipe, O_RDONLY);
  const wire::Bootstrap bootstrap = wire::read_bootstrap(input.get());
  wire::Transport transport(wire::RunKey::from_secret(bootstrap.secret_key()));
  auto caller = wire::Caller::connect(transport, bootstrap.coordinator(), Seconds{30});
  wire::Uplink uplink(hello_from(node), 1, wire::timing_of(bootstrap), os::steady_now());
  wire::FromAgent answer;
  answer.set_trouble(node);
  do {
    for (wire::Envelope envelope; caller.receive(envelope);) uplink.receive(envelope);
    while (uplink.take_order(os::steady_now())) uplink.post(answer);
    for (const wire::Envelope& envelope : uplink.take_due(os::steady_now())) caller.send(envelope);
  } while (wire::wait_for_input({caller.socket()}, std::array{input.get()}, Seconds{0.1}).empty());
}

class GrowingFleet : public testing::Test {
 protected:
  GrowingFleet() { os::log_nowhere(); }

  Launch launch_of(const std::vector<std::string>& names) {
    const auto command_for = [this, names](const std::vector<NodeId>& one) -> os::Arguments {
      const std::string& node = names.at(index_of(one.at(0)));
      const os::Path pipe = folder_.path() / node;
      EXPECT_EQ(mkfifo(pipe.c_str(), S_IRUSR | S_IWUSR), 0);
      agents_.emplace_back(serve, node, pipe);
      return {"tee", pipe};
    };
    const auto give_back = [this, names](const std::vector<NodeId>& nodes) {
      for (const NodeId node : nodes) given_back_.push_back(names.at(index_of(node)));
    };
    return {.nodes = names, .command_for = command_for, .give_back = give_back};
  }

  template <class Event>
  Event next() {
    return std::get<Event>(fleet_.next_event(Seconds{60}).value_or(AgentLost{.why = "no event came"}));
  }

  os::SignalQueue signals_;
  os::PrivateFolder folder_{std::filesystem::temp_directory_path()};
  std::vector<std::string> given_back_;
  std::vector<std::jthread> agents_;
  Fleet fleet_{launch_of({"a", "b"}), std::nullopt, {}, signals_};
};

TEST_F(GrowingFleet, AnAgentThatAnotherStartsTakesOrdersUntilItIsDismissed) {
  const NodeId late{2};
  fleet_.add_vacancies(1);
  Launchers others(fleet_.bootstrap());
  others.start(launch_of({"c"}).command_for({NodeId{0}}), {});
  fleet_.expect(late, "c");
  EXPECT_EQ(next<AgentJoined>().node, late);
  for (const NodeId node : {NodeId{0}, NodeId{1}, late}) {
    fleet_.send(node, {});
    const auto report = next<AgentReport>();
    EXPECT_EQ(report.node, node);
    EXPECT_EQ(report.message.trouble(), fleet_.name(node));
  }
  fleet_.dismiss(late);
  EXPECT_FALSE(fleet_.is_up(late));
  // The stand-in answers that order too.
  EXPECT_FALSE(fleet_.next_event(Seconds{0.3}));
}

TEST_F(GrowingFleet, NodesAreGivenBackThroughTheLaunch) {
  fleet_.give_back({NodeId{1}});
  EXPECT_THAT(given_back_, ElementsAre("b"));
}

}  // namespace
}  // namespace weft::test
