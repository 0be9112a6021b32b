#include "weft/claim/claim.hpp"

#include <gmock/gmock.h>

#include "weft/os/stopwatch.hpp"

namespace weft::test {
namespace {

class Claims : public testing::Test {
 protected:
  /// It takes no lock, as on a file system whose locks other hosts cannot see.
  void touch_as_other_host() const { os::replace_file(folder_.path() / "1", "other-kernel 0.5 1 far:7\n"); }
  Claim take() const { return {folder_.path(), {Seconds{0.5}}}; }

  os::PrivateFolder folder_{std::filesystem::temp_directory_path()};
};

TEST_F(Claims, OneThatIsHeldIsRefusedAndOneThatWasLetGoIsNot) {
  {
    const Claim first = take();
    EXPECT_TRUE(Claim::is_held(folder_.path()));
    EXPECT_THROW(take(), RunInUse);
  }
  EXPECT_FALSE(Claim::is_held(folder_.path()));
  EXPECT_FALSE(take().follows_crash());
}

TEST_F(Claims, AnotherHostHoldsItOnlyWhileItTouchesIt) {
  touch_as_other_host();
  {
    const os::Metronome alive(Seconds{0.02}, [this] { touch_as_other_host(); });
    EXPECT_THAT([this] { take(); }, testing::ThrowsMessage<RunInUse>(testing::HasSubstr("far:7")));
  }
  const os::Stopwatch watch;
  EXPECT_TRUE(take().follows_crash());
  EXPECT_GE(watch.elapsed().count(), 0.5) << "its tasks may still have been running";
}

TEST_F(Claims, OfManyThatTryAtOnceOneGetsIt) {
  touch_as_other_host();
  std::array<std::optional<Claim>, 8> claims;
  std::atomic<int> refused = 0;
  {
    std::vector<std::jthread> rivals;
    rivals.reserve(claims.size());
    for (std::optional<Claim>& claim : claims) {
      rivals.emplace_back([&] {
        try {
          claim.emplace(folder_.path(), Claim::Terms{});
        } catch (const RunInUse&) {
          ++refused;
        }
      });
    }
  }
  EXPECT_EQ(refused, 7);
}

TEST_F(Claims, AHolderThatWasTakenForDeadFindsOut) {
  Claim first = take();
  EXPECT_NO_THROW(first.confirm());
  os::replace_file(folder_.path() / "2", "");
  std::this_thread::sleep_for(Seconds{0.3});
  EXPECT_THROW(first.confirm(), std::runtime_error);
}

}  // namespace
}  // namespace weft::test
