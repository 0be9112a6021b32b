#include "agent/memory/process_memory.hpp"

#include <algorithm>
#include <utility>

#include <linux/kcmp.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "agent/memory/kernel_files.hpp"

namespace weft::agent {
namespace {

/// Between vfork and exec, a child shows all its parent's memory as its own.
bool has_memory_of(pid_t process, pid_t parent) {
  return syscall(SYS_kcmp, process, parent, KCMP_VM, 0, 0) == 0;
}

}  // namespace

ProcessMemory::Use ProcessMemory::measure(const std::vector<pid_t>& processes, bool is_urgent) {
  constexpr std::int64_t kNegligible = Bytes::mebibytes(8).count;
  Use use = read_sizes(processes);
  if (use.total - use.largest <= std::max(kNegligible, use.largest / 100)) return use;
  if (since_shares_.elapsed() >= cost_of_shares_ * (is_urgent ? 10 : 50)) {
    read_shares();
    // A process that has ended meanwhile must not count, as the others' shares have grown by its own.
    const std::int64_t ended_before = use.largest_ended;
    use = read_sizes(processes);
    use.largest_ended = std::max(use.largest_ended, ended_before);
  }
  std::int64_t shares = 0;
  for (const auto& [process, sizes] : sizes_) shares += std::min(sizes.share, sizes.resident);
  use.total = std::max(shares, use.largest);
  return use;
}

ProcessMemory::Use ProcessMemory::read_sizes(const std::vector<pid_t>& processes) {
  Use use;
  std::map<pid_t, Sizes> before = std::exchange(sizes_, {});
  for (const pid_t process : processes) {
    const std::string status = read_kernel_file(file_of_process(process, "status"));
    const std::int64_t resident =
        bytes_for(status, "RssAnon") + bytes_for(status, "RssShmem") + bytes_for(status, "VmSwap");
    if (resident == 0) continue;
    const auto known = before.extract(process);
    if (!known && has_memory_of(process, static_cast<pid_t>(number_for(status, "PPid").value_or(0))))
      continue;
    sizes_[process] = {resident, known ? known.mapped().share : 0};
    use.total += resident;
    use.largest = std::max(use.largest, resident);
    use.mapped_files = std::max(use.mapped_files, bytes_for(status, "RssFile"));
  }
  for (const auto& [process, sizes] : before) use.largest_ended = std::max(use.largest_ended, sizes.resident);
  return use;
}

void ProcessMemory::read_shares() {
  const double start = os::thread_cpu_seconds();
  for (auto& [process, sizes] : sizes_) {
    const std::string sums = read_kernel_file(file_of_process(process, "smaps_rollup"));
    // A set-user-ID program hides this file.
    sizes.share = sums.empty()
                      ? sizes.resident
                      : bytes_for(sums, "Pss") - bytes_for(sums, "Pss_File") + bytes_for(sums, "SwapPss");
  }
  cost_of_shares_ = Seconds(os::thread_cpu_seconds() - start);
  since_shares_.restart();
}

}  // namespace weft::agent
