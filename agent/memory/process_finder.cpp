#include "agent/memory/process_finder.hpp"

#include <algorithm>
#include <memory>

#include <dirent.h>
#include <unistd.h>

#include "agent/memory/kernel_files.hpp"
#include "base/os/stopwatch.hpp"
#include "base/text.hpp"
#include "runtime/files/output_backup.hpp"

namespace weft::agent {
namespace {

std::vector<pid_t> all_processes() {
  std::vector<pid_t> found;
  const std::unique_ptr<DIR, int (*)(DIR*)> folder(opendir("/proc"), closedir);
  while (const dirent* const entry = folder ? readdir(folder.get()) : nullptr) {
    if (const auto pid = leading_number(static_cast<const char*>(entry->d_name)))
      found.push_back(static_cast<pid_t>(*pid));
  }
  return found;
}

}  // namespace

std::map<pid_t, std::vector<pid_t>> ProcessFinder::find(const std::vector<Marks>& tasks) {
  const Seconds now(os::seconds_on(CLOCK_BOOTTIME));
  std::map<pid_t, std::vector<pid_t>> found;
  for (const Marks& task : tasks) found[task.leader];
  ++searches_;
  for (const pid_t process : all_processes()) {
    Known& known = known_[process];
    if (!found.contains(known.leader) && (now >= known.next_look || found.contains(process)))
      known = look_at(process, tasks, now);
    known.search = searches_;
    if (const auto task = found.find(known.leader); task != found.end()) task->second.push_back(process);
  }
  std::erase_if(known_, [&](const auto& entry) { return entry.second.search != searches_; });
  return found;
}

ProcessFinder::Known ProcessFinder::look_at(pid_t process, const std::vector<Marks>& tasks,
                                            Seconds now) const {
  // These count the fields after the name, which may hold anything.
  constexpr std::size_t kParent = 1;
  constexpr std::size_t kSession = 3;
  constexpr std::size_t kStart = 19;
  constexpr Seconds kClockError{0.1};
  const std::string stat = read_kernel_file(file_of_process(process, "stat"));
  const std::vector<std::string> fields = split(std::string_view(stat).substr(stat.rfind(')') + 1), ' ');
  if (fields.size() <= kStart) return {.next_look = now + Seconds{1}};
  const auto number = [&](std::size_t field) { return leading_number(fields[field]).value_or(0); };

  const auto parent = known_.find(static_cast<pid_t>(number(kParent)));
  for (const Marks& task : tasks) {
    if (task.leader == number(kSession) || (parent != known_.end() && task.leader == parent->second.leader))
      return {task.leader};
  }
  const Seconds age =
      now - Seconds(static_cast<double>(number(kStart)) / static_cast<double>(sysconf(_SC_CLK_TCK)));
  const bool is_young =
      std::ranges::any_of(tasks, [&](const Marks& task) { return age < task.age + kClockError; });
  return {is_young ? leader_by_variables(process, tasks) : 0, now + age};
}

pid_t ProcessFinder::leader_by_variables(pid_t process, const std::vector<Marks>& tasks) const {
  const std::string variables = '\0' + read_kernel_file(file_of_process(process, "environ"));
  const auto has = [&](const std::string& name, const std::string& value) {
    return variables.find('\0' + name + '=' + value + '\0') != std::string::npos;
  };
  // Several nodes may share one machine.
  if (!has("WEFT_NODE", node_)) return 0;
  const auto task = std::ranges::find_if(tasks, [&](const Marks& marks) {
    return !marks.attempt.empty() && has(kAttemptVariable, marks.attempt);
  });
  return task == tasks.end() ? 0 : task->leader;
}

}  // namespace weft::agent
