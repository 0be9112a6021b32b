#include "agent/memory/cgroup.hpp"

#include <algorithm>

#include "agent/memory/kernel_files.hpp"
#include "base/text.hpp"

namespace weft::agent {

Cgroup Cgroup::own(const std::filesystem::path& root) {
  constexpr std::string_view kVersion1 = ":memory:/";
  constexpr std::string_view kVersion2 = "0::/";
  const std::filesystem::path mounts = root / "sys/fs/cgroup";
  const auto at = [](const std::filesystem::path& mount, const std::string& name, bool is_version_1) {
    return Cgroup(mount, name.empty() ? mount : mount / name, is_version_1);
  };
  std::string unified;
  for (const std::string& line : split(read_kernel_file(root / "proc/self/cgroup"), '\n')) {
    if (const std::size_t found = line.find(kVersion1); found != std::string::npos)
      return at(mounts / "memory", line.substr(found + kVersion1.size()), true);
    if (line.starts_with(kVersion2)) unified = line.substr(kVersion2.size());
  }
  return at(mounts, unified, false);
}

/// The mount itself is listed too, because in a container it is the container's cgroup.
std::vector<Cgroup> Cgroup::with_ancestors() const {
  std::vector<Cgroup> groups{*this};
  while (groups.back().folder_ != mount_)
    groups.push_back({mount_, groups.back().folder_.parent_path(), is_version_1_});
  return groups;
}

std::string Cgroup::read(const char* name) const { return read_kernel_file(folder_ / name); }

std::optional<std::int64_t> Cgroup::limit() const {
  // Version 2 says "max" for none, and version 1 gives nearly the largest number.
  constexpr std::int64_t kNone = std::int64_t{1} << 62U;
  const auto bytes = leading_number(read(limit_name()));
  return bytes && *bytes < kNone ? bytes : std::nullopt;
}

std::int64_t Cgroup::swap_allowed(std::int64_t memory, std::int64_t swap) const {
  if (swap == 0) return 0;
  if (!is_version_1_) return std::min(leading_number(read("memory.swap.max")).value_or(swap), swap);
  if (leading_number(read("memory.swappiness")) == 0) return 0;
  return std::min(leading_number(read("memory.memsw.limit_in_bytes")).value_or(memory + swap) - memory, swap);
}

MemoryLimit Cgroup::measure(std::int64_t swap) const {
  const std::string stat = read("memory.stat");
  const auto bytes = [&](const std::string& key) {
    return number_for(stat, is_version_1_ ? "total_" + key : key).value_or(0);
  };
  const std::int64_t swapped =
      is_version_1_ ? bytes("swap") : leading_number(read("memory.swap.current")).value_or(0);
  const auto memory = limit();
  // The lists of anonymous pages hold those of a tmpfs too.
  return {.total = memory ? *memory + swap_allowed(*memory, swap) : 0,
          .used = bytes("active_anon") + bytes("inactive_anon") + bytes("unevictable") + swapped,
          .in_files = bytes("shmem"),
          .is_cgroup = true};
}

std::int64_t Cgroup::peak() const {
  return leading_number(read(is_version_1_ ? "memory.max_usage_in_bytes" : "memory.peak")).value_or(0);
}

bool Cgroup::kills_all() const { return leading_number(read("memory.oom.group")) == 1; }

std::optional<std::int64_t> Cgroup::kills() const {
  return number_for(read(is_version_1_ ? "memory.oom_control" : "memory.events"), "oom_kill");
}

std::vector<pid_t> Cgroup::processes() const {
  std::vector<pid_t> found;
  for (const std::string& line : split(read("cgroup.procs"), '\n')) {
    // A process of another namespace is listed as zero.
    if (const auto pid = leading_number(line); pid && *pid > 0) found.push_back(static_cast<pid_t>(*pid));
  }
  return found;
}

void Cgroup::set_limit(std::optional<std::int64_t> bytes) const {
  const char* const none = is_version_1_ ? "-1" : "max";
  write_kernel_file(folder_ / limit_name(), bytes ? std::to_string(*bytes) : none);
}

bool Cgroup::add(pid_t process) const {
  return write_kernel_file(folder_ / "cgroup.procs", std::to_string(process));
}

}  // namespace weft::agent
