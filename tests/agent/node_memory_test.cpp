#include "agent/memory/node_memory.hpp"

#include <gmock/gmock.h>

#include "base/os/files.hpp"

namespace weft::agent {
namespace {

/// The files of a machine with 1,024,000 bytes, on which this process is in a job's step under cgroup v2.
class CgroupVersion2 : public testing::Test {
 protected:
  CgroupVersion2() {
    write("proc/meminfo", "MemTotal: 1000 kB\nMemAvailable: 900 kB\nSwapTotal: 0 kB\nSwapFree: 0 kB\n");
    write("proc/self/cgroup", "0::/job/step/task\n");
    set("job/step/task/memory.max", "max\n");
  }

  void write(const std::string& name, std::string_view text) const {
    std::filesystem::create_directories((root_.path() / name).parent_path());
    os::replace_file(root_.path() / name, text);
  }
  void set(const std::string& name, std::string_view text) const { write("sys/fs/cgroup/" + name, text); }
  NodeMemory node() const { return NodeMemory(root_.path()); }

 private:
  os::PrivateFolder root_{std::filesystem::temp_directory_path()};
};

TEST_F(CgroupVersion2, WithNoLimitTheMachineCounts) {
  const MemoryLimit limit = node().tightest_limit();
  EXPECT_FALSE(limit.is_cgroup);
  EXPECT_EQ(limit.free(), 900 * 1024);
}

TEST_F(CgroupVersion2, TheLimitWithTheLeastFreeCounts) {
  set("job/step/memory.max", "4000\n");
  set("job/step/memory.stat", "active_anon 1000\n");
  set("job/memory.max", "5000\n");
  set("job/memory.stat", "active_anon 3000\n");
  EXPECT_EQ(node().tightest_limit().total, 5000);
}

TEST_F(CgroupVersion2, ThePageCacheIsFreeButATmpfsIsNot) {
  set("job/memory.max", "5000\n");
  set("job/memory.stat",
      "anon 1000\nfile 4000\nshmem 500\nshmem_thp 0\ninactive_anon 700\nactive_anon 800\n"
      "inactive_file 3000\nactive_file 500\nunevictable 0\n");
  EXPECT_EQ(node().tightest_limit().free(), 3500);
  EXPECT_EQ(node().tightest_limit().in_files, 500);
}

TEST_F(CgroupVersion2, SwapThatTheJobMayUseCounts) {
  write("proc/meminfo", "MemTotal: 1000 kB\nMemAvailable: 900 kB\nSwapTotal: 10 kB\nSwapFree: 10 kB\n");
  set("job/memory.max", "5000\n");
  set("job/memory.swap.max", "2000\n");
  set("job/memory.swap.current", "300\n");
  EXPECT_EQ(node().tightest_limit().free(), 6700);
}

TEST_F(CgroupVersion2, AStepThatIsKilledAsOneIsNoticed) {
  set("job/memory.max", "5000\n");
  EXPECT_FALSE(node().tightest_limit().kills_all);
  set("job/step/memory.oom.group", "1\n");
  EXPECT_TRUE(node().tightest_limit().kills_all);
}

TEST_F(CgroupVersion2, AContainersLimitIsAtTheMount) {
  write("proc/self/cgroup", "0::/\n");
  set("memory.max", "5000\n");
  EXPECT_EQ(node().tightest_limit().total, 5000);
}

TEST_F(CgroupVersion2, KillsAreCountedInTheNearestCgroupThatCountsThem) {
  write("proc/vmstat", "oom_kill 9\n");
  EXPECT_EQ(node().kills(), 9);
  set("job/step/memory.events", "oom 5\noom_kill 2\noom_group_kill 0\n");
  EXPECT_EQ(node().kills(), 2);
}

}  // namespace
}  // namespace weft::agent
