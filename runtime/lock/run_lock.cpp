#include "runtime/lock/run_lock.hpp"

#include <array>
#include <charconv>
#include <sstream>

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/os/host.hpp"
#include "base/os/stopwatch.hpp"

namespace weft {
namespace {

// The holder and its agents lock these bytes of the lock file.
constexpr off_t kHolderByte = 0;
constexpr off_t kAgentsByte = 1;

constexpr int kTouchesInTimeout = 15;
/// Two hosts' clocks are assumed to differ by no more than this.
constexpr Seconds kClockSkew{600};

void lock_byte(const os::Fd& file, off_t byte, short type) {
  struct flock range{.l_type = type, .l_start = byte, .l_len = 1};
  fcntl(file.get(), F_OFD_SETLK, &range);
}

/// Gives nothing if the file system has no locks.
std::optional<bool> is_locked(const os::Path& path, off_t byte) {
  struct flock range{.l_type = F_WRLCK, .l_start = byte, .l_len = 1};
  if (fcntl(os::open_file(path, O_RDONLY).get(), F_OFD_GETLK, &range) != 0) return std::nullopt;
  return range.l_type != F_UNLCK;
}

/// Opening the file renews the times that this host has cached.
struct stat facts_of(const os::Path& path) {
  struct stat facts{};
  if (fstat(os::open_file(path, O_RDONLY).get(), &facts) != 0)
    os::throw_errno("cannot read " + path.native());
  return facts;
}

Seconds in_seconds(const timespec& time) {
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

Seconds touch_time_of(const os::Path& path) { return in_seconds(facts_of(path).st_mtim); }

int newest_number_in(const os::Path& folder) {
  int newest = 0;
  os::exists_after_refresh(folder);
  std::error_code missing;
  for (const auto& entry : std::filesystem::directory_iterator(folder, missing)) {
    const std::string name = entry.path().filename();
    int number = 0;
    std::from_chars(name.data(), name.data() + name.size(), number);
    if (name == std::to_string(number)) newest = std::max(newest, number);
  }
  return newest;
}

/// Reads another process's lock file. A file that is still being written counts as another host's.
class Holder {
 public:
  Holder(const os::Path& folder, int number) : path_(folder / std::to_string(number)) {
    if (number == 0) return;
    touched_ = touch_time_of(path_);
    std::istringstream words(os::read_file(path_, 1024));
    std::string kernel;
    double timeout = 0;
    if (!(words >> kernel >> timeout >> settings_.has_remote_agents >> who_)) return;
    settings_.timeout = Seconds(timeout);
    if (kernel == os::boot_id()) holds_lock_ = is_locked(path_, kHolderByte);
  }

  bool has_released() const { return touched_.count() == 0; }
  bool seems_alive() const {
    if (has_released() || holds_lock_) return holds_lock_.value_or(false) && !has_released();
    return age() <
           settings_.timeout + (is_locked(path_, kHolderByte).value_or(false) ? kClockSkew : Seconds{0});
  }

  void require_dead(const std::function<void()>& on_wait) const {
    if (has_released()) return;
    const bool must_watch = !holds_lock_ && age() < settings_.timeout + kClockSkew;
    if (holds_lock_.value_or(false) ||
        (must_watch &&
         !wait_while([&] { return touch_time_of(path_) == touched_; }, settings_.timeout, on_wait))) {
      throw RunInUse(
          fmt::format("the run in {} is still going, under {}; wait for it, or stop it with weft cancel",
                      path_.parent_path().parent_path().native(), who_));
    }
  }

  /// For a holder on another host, `require_dead` has already waited long enough.
  void wait_for_agents(const os::Path& next_lock, const std::function<void()>& on_wait) const {
    if (has_released() || !holds_lock_) return;
    const auto may_be_running = [&] {
      // Both times are the file server's.
      return settings_.has_remote_agents ? touch_time_of(next_lock) - touched_ < settings_.timeout
                                         : is_locked(path_, kAgentsByte).value_or(true);
    };
    wait_while(may_be_running, settings_.timeout, on_wait);
  }

  void wait_out(Seconds patience, const os::Path& own_lock, const std::function<void()>& on_wait) const {
    if (has_released() && !settings_.has_remote_agents) return;
    // A release sets the other time to zero.
    const Seconds last_alive = has_released() ? in_seconds(facts_of(path_).st_ctim) : touched_;
    const Seconds longest = settings_.timeout + patience;
    const auto may_be_running = [&] {
      const bool are_agents_gone =
          !settings_.has_remote_agents && holds_lock_ && !is_locked(path_, kAgentsByte).value_or(true);
      return !are_agents_gone && touch_time_of(own_lock) - last_alive < longest;
    };
    wait_while(may_be_running, longest, on_wait);
  }

 private:
  Seconds age() const { return os::unix_now() - touched_; }

  /// Gives true if the condition held for the whole time.
  static bool wait_while(const std::function<bool()>& holds, Seconds longest,
                         const std::function<void()>& on_wait) {
    constexpr int kPolls = 150;
    constexpr int kPollsBeforeNotice = 15;
    for (int poll = 0; holds(); ++poll) {
      if (poll == kPolls) return true;
      if (poll == kPollsBeforeNotice) on_wait();
      std::this_thread::sleep_for(longest / kPolls);
    }
    return false;
  }

  os::Path path_;
  RunLock::Settings settings_{.has_remote_agents = true};
  std::string who_ = "another weft";
  Seconds touched_{0};
  /// It is empty unless the holder ran under this kernel, where file locks can be trusted.
  std::optional<bool> holds_lock_;
};

}  // namespace

RunLock::RunLock(const os::Path& folder, Settings settings, const std::function<void()>& on_wait)
    : settings_(settings) {
  std::filesystem::create_directory(folder);
  std::optional<Holder> before;
  for (int number = newest_number_in(folder); !file_.is_open(); ++number) {
    before.emplace(folder, number).require_dead(on_wait);
    path_ = folder / std::to_string(number + 1);
    next_path_ = folder / std::to_string(number + 2);
    file_ = os::Fd(open(path_.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
    if (!file_.is_open() && errno != EEXIST) os::throw_errno("cannot make " + path_.native());
    follows_crash_ = !before->has_released();
  }
  lock_byte(file_, kHolderByte, F_WRLCK);
  // Until the previous holder's tasks are gone, this file must also make others wait for them.
  const auto describe = [&](bool has_remote_agents) {
    lseek(file_.get(), 0, SEEK_SET);
    os::write_all(file_.get(),
                  fmt::format("{} {} {:d} {}:{}\n", os::boot_id(), settings.timeout.count(),
                              has_remote_agents, os::host_name(), getpid()),
                  path_.native());
  };
  describe(follows_crash_ || settings.has_remote_agents);
  touch();
  heartbeat_.emplace(settings.timeout / kTouchesInTimeout, [this] { touch(); });
  if (!before || !follows_crash_ || settings.takes_agents_over) return;
  before->wait_for_agents(path_, on_wait);
  describe(settings.has_remote_agents);
}

RunLock::~RunLock() {
  heartbeat_.reset();
  // A time of zero marks the lock as released. Setting it works even on a full disk.
  const std::array<timespec, 2> never{};
  futimens(file_.get(), never.data());
}

void RunLock::wait_out(Seconds patience, const std::function<void()>& on_wait) const {
  const os::Path folder = path_.parent_path();
  for (int number = std::stoi(path_.filename()) - 1; number > 0; --number) {
    if (os::exists_after_refresh(folder / std::to_string(number)))
      Holder(folder, number).wait_out(patience, path_, on_wait);
  }
}

void RunLock::touch() {
  const Seconds now = os::steady_now();
  futimens(file_.get(), nullptr);
  if (os::exists_after_refresh(next_path_)) is_superseded_ = true;
  touched_ = now;
}

void RunLock::confirm() {
  // This process may just have woken from a long sleep.
  if (os::steady_now() - touched_.load() > settings_.timeout / 2) touch();
  if (is_superseded_)
    throw std::runtime_error("another coordinator took this one for dead, and has the run now");
}

bool RunLock::is_held(const os::Path& folder) {
  return Holder(folder, newest_number_in(folder)).seems_alive();
}

os::Fd RunLock::share(const os::Path& run_lock) {
  os::Fd file = os::open_file(run_lock, O_RDONLY);
  lock_byte(file, kAgentsByte, F_RDLCK);
  return file;
}

}  // namespace weft
