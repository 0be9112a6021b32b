#include "cli/flags/study_flags.hpp"

#include "base/limits.hpp"
#include "base/text.hpp"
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
  if (repeat_) job.repeat = repeat_;
  job.inputs.assign(inputs_.begin(), inputs_.end());
  job.sources.assign(sources_.begin(), sources_.end());
  job.results = folder_;
  return job;
}

}  // namespace weft::cli
