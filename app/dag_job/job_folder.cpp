#include "app/dag_job/job_folder.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <unistd.h>

#include "base/os/host.hpp"

namespace weft::app {

namespace {

namespace fs = std::filesystem;

/// A file appears whole or not at all.
void copy_to(const os::Path& from, const os::Path& to) {
  if (to.has_parent_path()) fs::create_directories(to.parent_path());
  if (fs::is_directory(from))
    return fs::copy(from, to, fs::copy_options::recursive | fs::copy_options::overwrite_existing);
  const os::Path draft = to.parent_path() / fmt::format(".weft-part-{}-{}", os::host_name(), getpid());
  fs::copy_file(from, draft, fs::copy_options::overwrite_existing);
  fs::rename(draft, to);
}

}  // namespace

JobFolder::JobFolder(const DagJob& job)
    : job_(&job), folder_(os::variable("WEFT_LOCAL").value_or(fs::temp_directory_path())) {}

os::Path JobFolder::copy_program(const os::Path& program) const {
  const os::Path copy = path() / program.filename();
  if (!fs::exists(program))
    throw std::runtime_error(fmt::format("the executable '{}' does not exist", program.native()));
  copy_to(program, copy);
  fs::permissions(copy, fs::perms::owner_exec, fs::perm_options::add);
  return copy;
}

os::Path JobFolder::place_for(const os::Path& name) const {
  const bool stays_inside = name.is_relative() && std::count(name.begin(), name.end(), "..") == 0;
  if (job_->keeps_paths && stays_inside) return name;
  return name.has_filename() ? name.filename() : ".";
}

std::map<std::string, JobFolder::Version> JobFolder::top_files() const {
  std::map<std::string, Version> files;
  for (const fs::directory_entry& entry : fs::directory_iterator(path())) {
    if (entry.is_regular_file())
      files[entry.path().filename()] = {entry.last_write_time(), entry.file_size()};
  }
  return files;
}

void JobFolder::copy_inputs() {
  for (const std::string& input : job_->inputs) {
    if (!fs::exists(input))
      throw std::runtime_error(fmt::format("transfer_input_files: '{}' does not exist", input));
    const os::Path copy = path() / place_for(input);
    // The program is often listed too, and its copy has the execute permission.
    if (copy != job_->command.front()) copy_to(input, copy);
  }
  // A change within one tick of the clock must still show.
  for (const auto& [name, version] : top_files())
    fs::last_write_time(path() / name, version.first - std::chrono::seconds(2));
  before_ = top_files();
}

void JobFolder::return_outputs(bool has_succeeded) const {
  std::vector<std::string> names = job_->outputs;
  for (const auto& [name, version] :
       job_->returns_only_named ? std::map<std::string, Version>() : top_files()) {
    if (!before_.contains(name) || before_.at(name) != version) names.push_back(name);
  }
  std::string missing;
  for (const std::string& name : names) {
    os::Path place = place_for(name);
    for (const std::string& key : std::array<std::string, 2>{place, name}) {
      if (job_->remaps.contains(key)) place = job_->remaps.at(key);
    }
    if (fs::exists(path() / name)) {
      copy_to(path() / name, place.has_filename() ? place : place / os::Path(name).filename());
    } else {
      missing = name;
    }
  }
  if (has_succeeded && !missing.empty())
    throw std::runtime_error(fmt::format("transfer_output_files: the job did not write '{}'", missing));
}

}  // namespace weft::app
