#include "runtime/lock/run_lock.hpp"

#include <gmock/gmock.h>

#include "base/os/stopwatch.hpp"

namespace weft::test {
namespace {

class RunLocking : public testing::Test {
 protected:
  /// Takes no file lock, as happens on a file system that does not show one host's locks to another.
  void touch_as_other_host() const { os::replace_file(folder_.path() / "1", "other-kernel 0.5 1 far:7\n"); }
  RunLock take() const { return {folder_.path(), {Seconds{0.5}}}; }

  os::PrivateFolder folder_{std::filesystem::temp_directory_path()};
};

TEST_F(RunLocking, ALockThatIsHeldIsRefused) {
  const RunLock first = take();
  EXPECT_TRUE(RunLock::is_held(folder_.path()));
  EXPECT_THROW(take(), RunInUse);
}

TEST_F(RunLocking, ALockThatWasReleasedIsFree) {
  {
    const RunLock first = take();
  }
  EXPECT_FALSE(RunLock::is_held(folder_.path()));
  EXPECT_FALSE(take().follows_crash());
}

TEST_F(RunLocking, AnotherHostHoldsItOnlyWhileItTouchesIt) {
  touch_as_other_host();
  {
    const os::PeriodicThread alive(Seconds{0.02}, [this] { touch_as_other_host(); });
    EXPECT_THAT([this] { take(); }, testing::ThrowsMessage<RunInUse>(testing::HasSubstr("far:7")));
  }
  const os::Stopwatch watch;
  EXPECT_TRUE(take().follows_crash());
  EXPECT_GE(watch.elapsed().count(), 0.5) << "its tasks may still have been running";
}

TEST_F(RunLocking, PatienceIsWaitedOutEvenAfterARelease) {
  const os::Stopwatch watch;
  {
    const RunLock first(folder_.path(), {.timeout = Seconds{0.5}, .has_remote_agents = true});
  }
  take().wait_out(Seconds{1}, [] {});
  // A file's times are coarser than the clock.
  EXPECT_GE(watch.elapsed().count(), 1.4);
}

TEST_F(RunLocking, OfManyThatTryAtOnceOneGetsIt) {
  touch_as_other_host();
  std::array<std::optional<RunLock>, 8> locks;
  std::atomic<int> refused = 0;
  {
    std::vector<std::jthread> rivals;
    rivals.reserve(locks.size());
    for (std::optional<RunLock>& run_lock : locks) {
      rivals.emplace_back([&] {
        try {
          run_lock.emplace(folder_.path(), RunLock::Settings{});
        } catch (const RunInUse&) {
          ++refused;
        }
      });
    }
  }
  EXPECT_EQ(refused, 7);
}

TEST_F(RunLocking, AHolderThatWasTakenForDeadFindsOut) {
  RunLock first = take();
  EXPECT_NO_THROW(first.confirm());
  os::replace_file(folder_.path() / "2", "");
  std::this_thread::sleep_for(Seconds{0.3});
  EXPECT_THROW(first.confirm(), std::runtime_error);
}

}  // namespace
}  // namespace weft::test
