#include "cli/flags/study_flags.hpp"

#include <fmt/core.h>

#include "base/limits.hpp"
#include "base/safe_name.hpp"
#include "base/text.hpp"
#include "client/ssh/transfer.hpp"
#include "weft/base/input_error.hpp"
#include "weft/recipes/job_workflow.hpp"

namespace weft::cli {
namespace {

std::vector<int> counts_in(const std::string& flag, const std::string& list, int most) try {
  std::vector<int> counts;
  for (const std::string& word : split(list, ',')) counts.push_back(parse_count(trimmed(word), 1, most));
  return counts;
} catch (const InputError& mistake) {
  throw InputError(flag + ": " + mistake.what());
}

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

void StudyFlags::declare(Flags& flags) {
  flags.option("--nodes", "LIST", nodes_, "Counts of nodes, as in 1,2,4");
  flags.option("--cores", "LIST", cores_,
               "Counts of cores on each node; with neither, 1,2,4 and so on up to a node's");
  flags.count("--repeat", client::kMostRepeats, repeat_, "Run each size this often, and take the median");
  flags.option("--timeout", "TIME", job_.timeout, "End a run after this long, and estimate its size");
  flags.list("--input", "PATH", inputs_,
             "A file or folder that it reads and the command does not name; may be repeated");
  flags.list("--source", "FILE", sources_,
             "Compile this where the study runs, into ./program; may be repeated");
  flags.option("--compile", "COMMAND", job_.compile, "How, if not as the recipe says");
  flags.option("--recipe", "NAME", job_.program,
               "Such as mpi; else the one named like the program, if there is one");
  flags.option("-p,--partition", "NAME", job_.partition, "The partition");
  flags.list("--sbatch", "FLAG", job_.sbatch_flags,
             "For sbatch, as in --sbatch=--account=lab; may be repeated");
  flags.option("-o,--output", "DIR", folder_,
               "The study's folder; a new one under weft-studies/ if left out");
  job_.command =
      flags.take_passed_on("The command goes after --, as in: weft scale --cores 1,2,4 -- ./solver mesh.dat");
}

client::Job StudyFlags::job() const {
  client::Job job = job_;
  job.kind = client::Kind::experiment;
  job.nodes = counts_in("--nodes", nodes_, static_cast<int>(limits::kNodes));
  job.cores = counts_in("--cores", cores_, limits::kCores);
  if (repeat_ > 0) job.repeat = repeat_;
  job.inputs.assign(inputs_.begin(), inputs_.end());
  job.sources.assign(sources_.begin(), sources_.end());
  job.name = job.command.empty() ? job.program : os::Path(job.command.front()).filename().native();
  if (!sources_.empty()) job.name = job.sources.front().stem();
  for (std::string& word : job.command) {
    // A program on the PATH may be named like a folder here.
    if (&word != job.command.data() || !std::filesystem::is_directory(word)) take_file_named(word, job);
  }
  job.results = folder_.empty() ? new_folder(job.name) : os::Path(folder_);
  if (std::filesystem::exists(job.results) &&
      !(std::filesystem::is_directory(job.results) && std::filesystem::is_empty(job.results)))
    throw InputError(job.results.native() +
                     " is not an empty folder; name another, or show its study with --from");
  return job;
}

}  // namespace weft::cli
