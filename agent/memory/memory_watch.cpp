#include "agent/memory/memory_watch.hpp"

#include <algorithm>
#include <csignal>

#include "agent/memory/kernel_files.hpp"

namespace weft::agent {
namespace {

constexpr Seconds kShortestSample{0.02};
constexpr Seconds kFirstSample{0.1};
constexpr Seconds kLongestSample{1};
/// Smaller processes end all the time, so that is no sign of a kill.
constexpr std::int64_t kSmallestVictim = Bytes::mebibytes(16).count;

}  // namespace

MemoryWatch::MemoryWatch(const std::string& node)
    : cgroups_(Cgroup::own()),
      own_score_(static_cast<int>(leading_number(read_kernel_file("/proc/self/oom_score_adj")).value_or(0))),
      finder_(node),
      outside_(node_.tightest_limit().used),
      explained_kills_(node_.kills()),
      limit_(node_.tightest_limit()),
      kills_(explained_kills_),
      thread_([this] { return tick(); }) {}

std::shared_ptr<WatchedTask> MemoryWatch::watch(const wire::StartTask& order, pid_t leader) {
  const std::scoped_lock lock(listing_);
  auto task = std::make_shared<WatchedTask>(order, leader, kills_);
  tasks_.push_back(task);
  // The first sample is soon enough, unless the task could fill the node by then.
  if (order.lanes() == 0 && time_to_fill(limit_, order.cores()) < kFirstSample * 5) {
    const int score = MemoryPolicy(limit_, limit_.used, {memory_for(order)}).oom_score_adj(0);
    write_kernel_file(file_of_process(leader, "oom_score_adj"), std::to_string(score_above_own(score)));
  }
  return task;
}

void MemoryWatch::on_exit(WatchedTask& task, const os::Exit& exit) {
  const std::int64_t unseen_peak = task.note_exit(exit).value_or(0);
  const bool was_killed = exit.code == 128 + SIGKILL;
  const WatchedTask::Result result = task.result();
  if (result.kill || (!was_killed && (task.age() < kShortestSample || result.peak < kSmallestVictim))) return;
  // A task's own cgroup has a count of its own.
  if (!cgroups_.is_in_use() && node_.kills() == task.kills_at_start()) return;
  const std::scoped_lock lock(sampling_);
  if (task.was_killed_in_cgroup() || node_.kills() != task.kills_at_start())
    sample(tasks(), {&task, was_killed, unseen_peak});
}

MemoryWatch::Tasks MemoryWatch::tasks() {
  const std::scoped_lock lock(listing_);
  Tasks running;
  for (const std::weak_ptr<WatchedTask>& entry : tasks_) {
    if (auto task = entry.lock()) running.push_back(std::move(task));
  }
  tasks_.assign(running.begin(), running.end());
  return running;
}

Seconds MemoryWatch::tick() {
  const std::scoped_lock lock(sampling_);
  const Tasks running = tasks();
  int cores = 0;
  std::vector<pid_t> leaders;
  for (const auto& task : running) {
    cores += task->cores();
    leaders.push_back(task->leader());
  }
  cgroups_.remove_ended(leaders);
  const auto safe_time = [&] { return std::max(time_to_fill(limit_, cores), kShortestSample); };
  if (running.empty() || running.front()->age() < std::min(safe_time(), kFirstSample)) {
    // Short tasks are not sampled, but what they find free must stay true.
    if (since_sample_.elapsed() >= kLongestSample) sample({}, {});
  } else {
    // A young task is sampled often, so that its peak is known even if it ends soon.
    const Seconds for_peak = std::clamp(running.back()->age() / 4, kFirstSample, kLongestSample);
    if (since_sample_.elapsed() >= std::max(std::min(safe_time(), for_peak), shortest_interval_))
      sample(running, {});
  }
  return std::min(safe_time(), kFirstSample);
}

void MemoryWatch::sample(const Tasks& tasks, const Exited& exited) {
  measure(tasks);
  std::vector<TaskMemory> uses;
  for (const auto& task : tasks) uses.push_back(task->memory());
  const MemoryPolicy policy(limit_, outside_, std::move(uses));
  steer(tasks, policy);

  std::vector<std::size_t> victims = killed_by_kernel(tasks, exited);
  // If the node is still full and no large process has gone, the kernel took a small one of the first in
  // rank.
  const auto choice = policy.kernels_choice();
  if (victims.empty() && choice && samples_since_kill_ == 1 && kills_ > explained_kills_)
    victims.push_back(*choice);
  // The rest of a task is killed too, or it might wait for ever for the process that it has lost.
  for (const std::size_t victim : victims) {
    WatchedTask& task = *tasks[victim];
    // It may have grown since the last sample. A cgroup's peak shows that, but may also be page cache.
    const std::int64_t used = std::max({task.recent_use(), &task == exited.task ? exited.unseen_peak : 0,
                                        std::min(task.peak_of_cgroup(), policy.left_for(victim))});
    task.kill(policy.judge(victim, used), used);
    explained_kills_ = kills_;
  }
  // The memory of a task that has been killed is about to be free.
  const bool is_any_dying =
      std::ranges::any_of(tasks, [](const auto& task) { return task->result().kill.has_value(); });
  if (const auto victim = policy.task_to_kill(); victim && !is_any_dying && samples_since_kill_ > 1) {
    const std::int64_t used = tasks[*victim]->memory().used;
    tasks[*victim]->kill(policy.judge(*victim, used), used);
  }
}

void MemoryWatch::measure(const Tasks& tasks) {
  constexpr Seconds kIntervalPerMeasured{0.001};
  constexpr Seconds kIntervalPerListed{0.00003};
  const MemoryLimit limit = node_.tightest_limit();
  std::vector<ProcessFinder::Marks> marks;
  for (const auto& task : tasks) marks.push_back(task->marks());
  std::map<pid_t, std::vector<pid_t>> processes;
  if (!tasks.empty()) processes = finder_.find(marks);

  shortest_interval_ = kIntervalPerListed * finder_.listed();
  std::int64_t outside = limit.used;
  for (const auto& task : tasks) {
    // Moving a process takes milliseconds, which a short task is spared.
    if (!task->has_cgroup() && task->age() >= kShortestSample)
      task->set_cgroup(cgroups_.make(task->leader()));
    shortest_interval_ += kIntervalPerMeasured * processes[task->leader()].size();
    task->sample(std::move(processes[task->leader()]), limit.free() < limit.total / 4);
    outside -= task->memory().used;
  }
  // This is read last, so that it counts any process whose end the sample has seen.
  const std::int64_t kills = node_.kills();
  if (kills == kills_) {
    samples_since_kill_ = std::min(samples_since_kill_ + 1, 2);
  } else {
    samples_since_kill_ = samples_since_kill_ == 2 ? 0 : 1;
  }
  // The memory of a process that is ending belongs to no task for a moment.
  const bool is_any_ending =
      std::ranges::any_of(tasks, [](const auto& task) { return task->largest_ended() >= kSmallestVictim; });
  if (is_any_ending || kills != kills_) outside = std::min(outside, std::max(outside_, limit.in_files));
  outside_ = std::max<std::int64_t>(outside, 0);
  since_sample_.restart();

  const std::scoped_lock lock(listing_);
  limit_ = limit;
  kills_ = kills;
}

/// The kernel names no victim, and a script may outlive the child that was killed, and even succeed. Without
/// a cgroup or an exit status to go by, a kill is put down to the task that has just lost the largest
/// process, provided that the node was nearly full with it.
std::vector<std::size_t> MemoryWatch::killed_by_kernel(const Tasks& tasks, const Exited& exited) const {
  std::vector<std::size_t> victims;
  std::optional<std::size_t> likeliest;
  std::int64_t largest_loss = std::max(kSmallestVictim, limit_.free() - (limit_.total / 4));
  for (std::size_t index = 0; index < tasks.size(); ++index) {
    const WatchedTask& task = *tasks[index];
    const bool has_exited = &task == exited.task;
    const bool saw_kill = kills_ > task.kills_at_start();
    if (task.was_killed_in_cgroup() || (saw_kill && has_exited && exited.was_killed))
      victims.push_back(index);
    const std::int64_t loss =
        std::max(samples_since_kill_ <= 1 ? task.largest_ended() : 0, has_exited ? exited.unseen_peak : 0);
    if (!saw_kill || task.has_cgroup() || loss <= largest_loss) continue;
    likeliest = index;
    largest_loss = loss;
  }
  if (victims.empty() && likeliest && kills_ > explained_kills_) victims.push_back(*likeliest);
  return victims;
}

void MemoryWatch::steer(const Tasks& tasks, const MemoryPolicy& policy) const {
  for (std::size_t index = 0; index < tasks.size(); ++index)
    tasks[index]->steer(score_above_own(policy.oom_score_adj(index)), policy.room_to_grow(index));
}

}  // namespace weft::agent
