#include "runtime/store/run_folder.hpp"

#include <optional>

#include <fcntl.h>
#include <fmt/core.h>

#include "weft/base/input_error.hpp"

namespace weft {
namespace {

namespace fs = std::filesystem;

os::Path make_dated_folder(const std::string& workflow_name) {
  fs::create_directories(kRunsFolder);
  const std::string stem = os::Path(kRunsFolder) / dated_name(workflow_name);
  std::string path = stem;
  for (int number = 2; !fs::create_directory(path); ++number) path = fmt::format("{}-{}", stem, number);
  return path;
}

}  // namespace

RunFolder RunFolder::create(const os::Path& chosen, const std::string& workflow_name,
                            std::string_view workflow_text) {
  std::optional<RunFolder> made;
  try {
    RunFolder folder(chosen.empty() ? make_dated_folder(workflow_name) : chosen);
    folder.require_unused();
    fs::create_directories(folder.path());
    os::Fd copy = os::open_file(folder.workflow(), O_WRONLY | O_CREAT | O_EXCL);
    made = folder;
    os::write_all(copy.get(), workflow_text, folder.workflow().native());
    os::sync_and_close(std::move(copy), folder.workflow().native());
    fs::create_directory(folder.logs());
    fs::create_directory(folder.output());
    return folder;
  } catch (const std::system_error& failure) {
    if (made) made->discard();
    throw InputError(
        fmt::format("cannot make a run folder in {}: {}; name another place with --run-dir or --dag-run-dir",
                    fs::absolute(chosen.empty() ? kRunsFolder : chosen).native(), failure.code().message()));
  }
}

std::vector<os::Path> RunFolder::own_paths() const {
  return {journal(),  workflow(), platform(), logs(),          output(),     locks(),
          saved(),    jobs(),     tools(),    writes(),        submitting(), settings(),
          requests(), captured(), commands(), captured_files()};
}

void RunFolder::require_unused() const {
  if (holds_run())
    throw InputError(
        fmt::format("{} already holds a run; go on with it by --resume (with sbatch, --dag-resume), or name "
                    "another folder",
                    display_name()));
  for (const os::Path& own : own_paths()) {
    if (fs::exists(own)) {
      throw InputError(fmt::format("{} already holds '{}', a name that a run needs; name another folder",
                                   display_name(), own.filename().native()));
    }
  }
}

void RunFolder::discard() const {
  // A folder that holds anything else stays.
  std::error_code ignored;
  for (const os::Path& own :
       {journal(), workflow(), settings(), writes(), submitting(), logs(), output(), path_})
    fs::remove(own, ignored);
  if (path_.parent_path().filename() == kRunsFolder) fs::remove(path_.parent_path(), ignored);
}

bool RunFolder::holds_run() const {
  std::error_code unreadable;
  return os::exists_after_refresh(journal()) && fs::is_regular_file(journal(), unreadable);
}

std::string RunFolder::display_name() const {
  const std::string relative = path_.lexically_relative(fs::current_path());
  return relative.starts_with("..") ? path_.native() : relative;
}

}  // namespace weft
