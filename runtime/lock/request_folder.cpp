#include "runtime/lock/request_folder.hpp"

#include <thread>

#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/os/host.hpp"
#include "base/os/stopwatch.hpp"

namespace weft {

namespace {

bool is_ours(const os::Path& path) {
  struct stat facts{};
  return lstat(path.c_str(), &facts) == 0 && facts.st_uid == getuid() && !S_ISLNK(facts.st_mode);
}

}  // namespace

void RequestFolder::open() const {
  os::remove_tree(path_);
  if (mkdir(path_.c_str(), S_IRWXU) != 0) os::throw_errno("cannot make " + path_.native());
  os::replace_file(open_mark(), "");
}

void RequestFolder::close() const {
  unlink(open_mark().c_str());
  // This fails if an answer has not been read yet, and that must stay.
  rmdir(path_.c_str());
}

bool RequestFolder::is_open() const { return os::exists_after_refresh(open_mark()); }

void RequestFolder::answer_all(const std::function<RunAnswer(const RunRequest&)>& answer) const {
  constexpr std::size_t kLongest = 1 << 16;
  std::error_code gone;
  for (const auto& entry : std::filesystem::directory_iterator(path_, gone)) {
    os::Path file = entry.path();
    if (file.extension() != ".request" || !is_ours(path_) || !is_ours(file)) continue;
    // Whoever removes the request first decides whether it is carried out or withdrawn.
    const os::Path taken = os::Path(file).replace_extension(".taken");
    if (rename(file.c_str(), taken.c_str()) != 0) continue;
    const std::string text = os::read_file(taken, kLongest);
    const std::size_t space = std::min(text.find(' '), text.size());
    const RunAnswer given = answer({text.substr(0, space), text.substr(std::min(space + 1, text.size()))});
    os::replace_file(file.replace_extension(".answer"), (given.is_refusal ? "-" : "+") + given.text);
    os::remove_tree(taken);
  }
}

std::optional<RunAnswer> RequestFolder::ask(const RunRequest& request,
                                            const std::function<bool()>& is_alive) const {
  constexpr std::chrono::seconds kLongestWait{90};
  const std::string stem = path_ / fmt::format("{}-{}", os::host_name(), getpid());
  os::replace_file(stem + ".request", request.command + " " + request.task);
  const os::Stopwatch waited;
  for (bool is_last_look = false; !os::exists_after_refresh(stem + ".answer");
       std::this_thread::sleep_for(std::chrono::milliseconds(100))) {
    if (is_last_look) return std::nullopt;
    is_last_look = waited.elapsed() > kLongestWait || !is_alive();
    if (is_last_look && unlink((stem + ".request").c_str()) == 0) return std::nullopt;
  }
  const std::string text = os::read_file(stem + ".answer");
  os::remove_tree(stem + ".answer");
  return RunAnswer{text.starts_with('-'), text.substr(1)};
}

}  // namespace weft
