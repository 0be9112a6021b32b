#include "runtime/capture/written_files.hpp"

#include <algorithm>

#include <sys/stat.h>

#include "base/os/stopwatch.hpp"

namespace weft::capture {
namespace {

/// The file server's clock may differ from this host's.
constexpr double kClockSlack = 2;

}  // namespace

WrittenFiles::WrittenFiles(const os::Path& folder, const std::vector<os::Path>& skipped, double since)
    : folder_(folder) {
  namespace fs = std::filesystem;
  constexpr Seconds kLongestLook{2};
  const os::Stopwatch looked;
  std::error_code unreadable;
  for (fs::recursive_directory_iterator entry(folder, fs::directory_options::skip_permission_denied,
                                              unreadable);
       entry != fs::end(entry) && looked.elapsed() < kLongestLook; entry.increment(unreadable)) {
    struct stat facts{};
    if (std::ranges::count(skipped, entry->path()) > 0) entry.disable_recursion_pending();
    if (lstat(entry->path().c_str(), &facts) != 0 || S_ISDIR(facts.st_mode)) continue;
    // Unlike the time of writing, this one cannot be copied from another file.
    const auto changed =
        static_cast<double>(facts.st_ctim.tv_sec) + (static_cast<double>(facts.st_ctim.tv_nsec) / 1e9);
    if (changed >= since - kClockSlack) by_time_.emplace(changed, File{entry->path(), facts.st_size});
  }
}

bool WrittenFiles::are_intact(double from, double until) const {
  return std::all_of(by_time_.lower_bound(from - kClockSlack), by_time_.upper_bound(until + kClockSlack),
                     [](const auto& entry) {
                       struct stat facts{};
                       return lstat(entry.second.path.c_str(), &facts) == 0 &&
                              facts.st_size >= entry.second.size;
                     });
}

std::set<std::string> WrittenFiles::names_changed_after(double time) const {
  std::set<std::string> names;
  for (auto entry = by_time_.upper_bound(time); entry != by_time_.end(); ++entry) {
    const os::Path& path = entry->second.path;
    const std::string name = path.filename();
    names.insert(name.substr(0, name.find('.', 1)));
    if (path.parent_path() != folder_) names.insert(path.parent_path().filename());
  }
  return names;
}

}  // namespace weft::capture
