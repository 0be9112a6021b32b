#include "app/jobs/job_files.hpp"

#include <cerrno>

#include <sys/stat.h>

namespace weft::app {

void JobFiles::create_folder(const RunFolder& run) {
  if (mkdir(run.jobs().c_str(), S_IRWXU) != 0 && errno != EEXIST)
    os::throw_errno("cannot create " + run.jobs().native());
  std::filesystem::permissions(run.jobs(), std::filesystem::perms::owner_all);
}

std::vector<std::string> JobFiles::names_with(const RunFolder& run, std::string_view extension) {
  std::vector<std::string> names;
  std::error_code gone;
  for (const auto& entry : std::filesystem::directory_iterator(run.jobs(), gone)) {
    if (entry.path().extension() == extension) names.push_back(entry.path().stem());
  }
  return names;
}

void JobFiles::remove() const {
  for (const os::Path& path : {order(), id(), ended(), tools()}) os::remove_tree(path);
}

}  // namespace weft::app
