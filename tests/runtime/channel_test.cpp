#include "runtime/wire/channel.hpp"

#include <gtest/gtest.h>

namespace weft::test {
namespace {

TEST(Channel, OnlyThePartsOfAMessageFromALostOneOnwardsAreSentAgain) {
  wire::Channel sender;
  wire::Channel receiver;
  wire::FromAgent large;
  large.set_trouble(std::string(600'000, 'x'));
  sender.post(large);
  const std::vector<wire::Envelope> first = sender.take_due(wire::Timeout{1}, false);
  ASSERT_EQ(first.size(), 3);
  for (const int part : {0, 2, 0}) EXPECT_FALSE(receiver.receive(first[part]));
  sender.receive(receiver.take_due(wire::Timeout{1}, true).at(0));
  const std::vector<wire::Envelope> heartbeat = sender.take_due(wire::Timeout{9}, true);
  ASSERT_EQ(heartbeat.size(), 1) << "the parts may only be slow";

  receiver.receive(heartbeat[0]);
  sender.receive(receiver.take_due(wire::Timeout{9}, true).at(0));
  const std::vector<wire::Envelope> again = sender.take_due(wire::Timeout{10}, false);
  ASSERT_EQ(again.size(), 2);
  EXPECT_FALSE(receiver.receive(again[0]));
  EXPECT_EQ(receiver.receive(again[1]), large.SerializeAsString());
}

}  // namespace
}  // namespace weft::test
