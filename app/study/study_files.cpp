#include "app/study/study_files.hpp"

#include <fmt/core.h>

#include "base/os/files.hpp"
#include "base/safe_name.hpp"
#include "client/ssh/transfer.hpp"
#include "weft/base/input_error.hpp"
#include "weft/recipes/job_workflow.hpp"

namespace weft::app {
namespace {

bool names_an_input(const os::Path& path) {
  std::error_code not_a_name;
  if (path.is_absolute()) return false;
  if (!std::filesystem::is_directory(path, not_a_name))
    return std::filesystem::is_regular_file(path, not_a_name);
  const bool holds_this_folder = client::stays_inside(std::filesystem::relative(".", path));
  return !holds_this_folder;
}

/// Each run has a folder of its own, so what the command names by a relative path goes with it.
void take_file_named(std::string& word, client::Job& job) {
  const std::size_t start = names_an_input(word) ? 0 : word.find('=') + 1;
  const os::Path path = word.substr(start);
  if (!names_an_input(path)) return;
  job.inputs.push_back(path);
  if (!client::stays_inside(path)) word = word.substr(0, start) + "./" + client::Bundle().add(path, ".");
}

os::Path new_folder(const std::string& name) {
  const std::string stem = "weft-studies/" + dated_name(name);
  std::string path = stem;
  for (int number = 2; std::filesystem::exists(path); ++number) path = fmt::format("{}-{}", stem, number);
  return path;
}

}  // namespace

void complete_study(client::Job& job) {
  job.name = job.command.empty() ? job.program : os::Path(job.command.front()).filename().native();
  if (!job.sources.empty()) job.name = job.sources.front().stem();
  for (std::string& word : job.command) {
    // A program on the PATH may be named like a folder here.
    if (&word != job.command.data() || !std::filesystem::is_directory(word)) take_file_named(word, job);
  }
  if (job.results.empty()) job.results = new_folder(job.name);
  if (std::filesystem::exists(job.results) &&
      !(std::filesystem::is_directory(job.results) && std::filesystem::is_empty(job.results)))
    throw InputError(job.results.native() +
                     " is not an empty folder; name another, or show its study with --from");
}

}  // namespace weft::app
