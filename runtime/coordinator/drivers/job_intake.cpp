#include "runtime/coordinator/drivers/job_intake.hpp"

#include "base/limits.hpp"
#include "base/os/stopwatch.hpp"
#include "runtime/capture/job_steps.hpp"
#include "runtime/disk/hash.hpp"
#include "weft/base/input_error.hpp"

namespace weft {

JobIntake::JobIntake(RunContext& run, const CaptureSite& site, DriverRun& driver, Admit admit)
    : run_(&run),
      site_(&site),
      driver_(&driver),
      admit_(std::move(admit)),
      repeated_(site.log->starts_of(driver.name()), site.resumes ? site.files : nullptr) {}

void JobIntake::note_files() { repeated_.note_files(site_->files->look_now()); }

const Step& JobIntake::step_for(const capture::Kind& kind) {
  const std::size_t key = capture::key_of(kind, driver_step());
  if (!steps_.contains(key)) steps_[key] = capture::JobWiring::admitted_step(kind, driver_step(), admit_);
  return steps_[key];
}

capture::JobId JobIntake::add(capture::Submitted record) {
  capture::CaptureLog& log = *site_->log;
  capture::Submission& submission = *record.mutable_submission();
  record.set_time(os::unix_now().count());
  repeated_.recognise(record);
  if (record.id() == 0) record.set_id(log.unused_ids(std::max(submission.indices_size(), 1)));
  if (submission.kind().most_at_once() > 0) submission.mutable_kind()->set_array(record.id());
  if (submission.kind().is_script()) record.clear_done_before();
  record.set_text(log.number_of(submission.text()));
  for (const std::string& entry : submission.environment()) record.add_environment(log.number_of(entry));
  // These give their memory back, which clearing would not.
  std::string().swap(*submission.mutable_text());
  google::protobuf::RepeatedPtrField<std::string>().Swap(submission.mutable_environment());
  const capture::JobId id = record.id();
  driver_->add(std::move(record));
  return id;
}

void JobIntake::submit_script() {
  const BatchSettings& script = *driver_step().batch;
  capture::Submitted record;
  // With other text or inputs it is another script, and none of its jobs is a repeat.
  std::uint64_t version =
      hash_text(hash_text(run_->results.version_of_inputs(driver_->driver()), *script.text),
                std::get<std::string>(driver_step().command));
  for (const auto& [name, value] : driver_step().env) version = hash_text(hash_text(version, name), value);
  record.set_fingerprint(version);
  capture::Submission& submission = *record.mutable_submission();
  submission.mutable_kind()->set_label("script");
  submission.mutable_kind()->set_is_script(true);
  submission.set_name(script.job_name.empty() ? os::Path(script.path).filename().native() : script.job_name);
  submission.set_path(script.path);
  submission.set_folder(site_->workflow_folder);
  site_->adapt(submission);
  add(std::move(record));
}

capture::JobId JobIntake::submit(const capture::Call& call) {
  if (const auto id = driver_->jobs().id_for_token(call.token())) return *id;
  if (driver_->is_closed()) throw InputError("the pipeline that it belongs to has ended");
  capture::Submitted record;
  record.set_submitter(call.caller());
  record.set_start_of_submitter(call.start_of_caller());
  record.set_token(call.token());
  capture::Submission& submission = *record.mutable_submission() = call.submit();
  site_->adapt(submission);
  driver_->waits().require_valid(capture::Dependency::parse(submission.dependency()));
  const std::size_t waiting = driver_->jobs().jobs().size() - driver_->tasks().size();
  if (run_->workflow.whole().tasks.size() + waiting + submission.indices().size() >= limits::kTasks)
    throw InputError("it is " + limits::past_tasks());
  try {
    step_for(submission.kind());
  } catch (const FileError& refusal) {
    const std::string_view text = refusal.what();
    throw InputError("Requested node configuration is not available" +
                     std::string(text.substr(text.find(": "))));
  }
  capture::RepeatedJobs::identify(record, *site_->log);
  return add(std::move(record));
}

}  // namespace weft
