#include "runtime/coordinator/drivers/job_orders.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "formats/batch/array_and_export.hpp"
#include "formats/batch/batch_script.hpp"
#include "formats/batch/interpreter.hpp"

namespace weft {
namespace {

void describe_command(const capture::Submission& job, const std::string& text, wire::StartTask& order) {
  wire::StartTask::Batch& batch = *order.mutable_batch();
  batch.set_text(text);
  // The agent puts the path of its copy in this word's place.
  batch.set_path("slurm_script");
  batch.set_path_in_command("slurm_script");
  std::string command = "exec";
  for (const std::string& word : formats::interpreter_of(text)) command += ' ' + shell_quote(word);
  command += ' ' + batch.path_in_command();
  for (const std::string& word : job.arguments()) command += ' ' + shell_quote(word);
  order.set_script(command);
  order.set_dir(job.folder());
  batch.set_job_name(job.name());
  batch.set_output(job.output());
  batch.set_errors(job.errors());
  batch.set_input(job.input());
  batch.set_appends(job.appends());
  batch.set_is_array(!job.indices().empty());
  batch.set_exports(static_cast<std::uint32_t>(job.logs_in() ? Export::named : Export::nothing));
}

}  // namespace

void describe_captured_job(const DriverRun& driver, std::size_t place, const Step& step,
                           const CaptureSite& site, wire::StartTask& order) {
  const capture::CapturedJobs::Job& job = driver.jobs().jobs()[place];
  const capture::CapturedJobs::Group& group = driver.jobs().group_at(place);
  const auto set = [&](std::string_view name, const auto& value) {
    order.add_variables(fmt::format("{}={}", name, value));
  };
  wire::StartTask::Captured& captured = *order.mutable_captured();
  captured.set_id(job.id);
  captured.set_array_id(group.record.id());
  captured.set_commands_folder(site.commands_folder);
  captured.set_takes_no_core(step.rules().takes_no_core);
  captured.set_start(job.progress.starts());
  if (place == 0) {
    // The script has an id of its own, so its files need no other names.
    order.mutable_batch()->set_output(step.batch->output);
    order.mutable_batch()->set_errors(step.batch->errors);
    return;
  }
  const capture::Submission& submission = group.submission();
  captured.set_is_job(true);
  describe_command(submission, site.log->text(group.record.text()), order);
  for (const std::uint32_t entry : group.record.environment()) order.add_variables(site.log->text(entry));
  set("SLURM_SUBMIT_DIR", submission.submit_folder());
  if (job.progress.starts() > 1) set("SLURM_RESTART_COUNT", job.progress.starts() - 1);
  if (!group.is_array()) return;
  const auto& indices = submission.indices();
  set("SLURM_ARRAY_TASK_ID", driver.jobs().index_at(place));
  for (const auto& [name, value] : formats::array_variables(
           indices.size(), indices[0], indices[std::min(1, indices.size() - 1)], *indices.rbegin()))
    set(name, value);
}

void describe_driver(const DriverRun& driver, wire::StartTask& order) {
  constexpr std::size_t kMostScripts = 100;
  order.set_skips_command(true);
  std::set<std::string> scripts;
  for (const capture::CapturedJobs::Group& group : driver.jobs().groups() | std::views::drop(1)) {
    const std::string& path = group.submission().path();
    if (!path.empty() && scripts.size() < kMostScripts && scripts.insert(path).second)
      order.mutable_script()->append("\nbash " + shell_quote(path));
  }
  if (std::string failure = driver.failure(); !failure.empty()) order.set_refusal(std::move(failure));
}

}  // namespace weft
