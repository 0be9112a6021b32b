#include "shims/submit/job_request.hpp"

#include <algorithm>

#include "base/safe_name.hpp"
#include "base/text.hpp"
#include "formats/batch/array_and_export.hpp"
#include "formats/batch/batch_script.hpp"
#include "shims/options.hpp"
#include "shims/run_link.hpp"
#include "shims/submit/begin_time.hpp"
#include "shims/submit/job_environment.hpp"

namespace weft::shims {
namespace {

bool is_among(std::string_view name, std::initializer_list<std::string_view> names) {
  return std::ranges::count(names, name) > 0;
}

/// Sorts the options into those that say what the job needs, and those that have no effect.
void add_needs(const formats::Directives& options, capture::Submission& job) {
  for (const auto& [name, given] : options.all()) {
    const sbatch::KnownOption& option = *sbatch::find_option(name);
    // Snakemake gives empty ones.
    if (given.value.empty() && option.takes == sbatch::Takes::value) continue;
    if (is_among(name, {"nodelist", "nodefile", "exclude"}))
      throw InputError(
          fmt::format("weft cannot honour --{}, as it chooses each job's nodes; use --constraint, or give it "
                      "to sbatch --dag",
                      name));
    if (is_among(name, {"clusters"}))
      throw InputError("weft cannot honour --clusters; give it to sbatch --dag");
    if (is_among(name, {"array", "chdir", "error", "export", "input", "job-name", "open-mode", "output",
                        "account", "qos", "reservation"}))
      continue;
    if (option.in_script == sbatch::InScript::read || is_among(name, {"partition", "exclusive"})) {
      job.mutable_kind()->add_flags(flag_for(name, given.value));
    } else if (option.in_script == sbatch::InScript::own_job) {
      job.add_ignored("--" + name);
    }
  }
  // This finds a bad value while the message can still say so.
  formats::BatchScript::with_flags({job.kind().flags().begin(), job.kind().flags().end()});
}

void add_array(const std::string& text, capture::Submission& job) try {
  BatchSettings array;
  formats::read_array(text, array);
  for (const std::string& index : array.indices) job.add_indices(std::stoi(index));
  job.mutable_kind()->set_most_at_once(array.most_at_once.value_or(0));
} catch (const InputError& mistake) {
  throw InputError(std::string("Batch job submission failed: Invalid job array specification: ") +
                   mistake.what());
}

/// Gives the word by which the job's task is known, from run to run.
std::string label_of(const capture::Submission& job) {
  constexpr std::size_t kUuidLength = 36;
  // Snakemake names all jobs of a run alike, and their rules in the comment.
  const bool is_uuid = job.name().size() == kUuidLength && std::ranges::count(job.name(), '-') == 4;
  const std::string& label = is_uuid ? job.comment() : job.name();
  return label.empty() ? "job" : safe_name(label);
}

}  // namespace

capture::Submission job_with(const formats::Directives& options, const std::string& name) {
  capture::Submission job;
  add_needs(options, job);
  job.set_name(options.text("job-name").empty() ? name : options.text("job-name"));
  job.set_comment(options.text("comment"));
  job.mutable_kind()->set_label(label_of(job));
  const os::Path here = std::filesystem::current_path();
  job.set_submit_folder(here);
  job.set_folder(options.text("chdir").empty() ? here : (here / options.text("chdir")).lexically_normal());
  set_environment(options.text("export"), job);
  if (!options.text("array").empty()) add_array(options.text("array"), job);
  const auto stream = [&](const std::string& option) {
    return in_lower_case(options.text(option)) == "none" ? "/dev/null" : options.text(option);
  };
  job.set_output(stream("output"));
  if (job.output().empty()) job.set_output(job.indices().empty() ? "slurm-%j.out" : "slurm-%A_%a.out");
  job.set_errors(stream("error"));
  job.set_input(stream("input"));
  job.set_appends(in_lower_case(options.text("open-mode")).starts_with('a'));
  job.set_dependency(options.text("dependency"));
  job.set_is_held(options.has("hold"));
  if (options.has("begin")) job.set_begin(parse_begin_time(options.text("begin"), std::time(nullptr)));
  if (options.has("kill-on-invalid-dep"))
    job.set_is_cancelled_if_invalid(in_lower_case(options.text("kill-on-invalid-dep")) == "yes");
  job.set_no_requeue(options.has("no-requeue"));
  job.set_partition(options.text("partition"));
  job.set_account(options.text("account"));
  job.set_qos(options.text("qos"));
  job.set_reservation(options.text("reservation"));
  return job;
}

capture::JobId submit(capture::Submission job, const std::string& if_refused) {
  capture::Call call;
  *call.mutable_submit() = std::move(job);
  const capture::Answer answer = ask_run(std::move(call));
  if (!answer.error().empty()) throw InputError(if_refused + answer.error());
  return answer.id();
}

}  // namespace weft::shims
