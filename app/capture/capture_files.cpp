#include "app/capture/capture_files.hpp"

#include "runtime/capture/job_name.hpp"

namespace weft::app {

void CaptureFiles::make_commands() const {
  namespace fs = std::filesystem;
  const os::Path folder = run_->folder().commands();
  fs::create_directories(folder);
  fs::permissions(folder, fs::perms::owner_all);
  for (const std::string_view name : capture::kCommands) {
    // The tasks of an earlier coordinator may be using the link.
    if (std::error_code missing; fs::read_symlink(folder / name, missing) == weft_program_) continue;
    fs::remove(folder / name);
    fs::create_symlink(weft_program_, folder / name);
  }
}

void CaptureFiles::append(std::string_view entries) {
  if (!file_) {
    run_->confirm();
    make_commands();
    log_->mend(run_->folder().captured());
  }
  (file_ ? *file_ : file_.emplace(run_->folder().captured(), [run = run_] {
    run->confirm();
  })).append(entries);
}

}  // namespace weft::app
