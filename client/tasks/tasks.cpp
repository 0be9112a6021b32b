#include "weft/tasks/tasks.hpp"

#include <random>

#include <fmt/core.h>
#include <sys/stat.h>

#include "base/os/stopwatch.hpp"
#include "base/safe_name.hpp"
#include "client/tasks/follower.hpp"
#include "client/tasks/job_sync.hpp"
#include "weft/base/input_error.hpp"

namespace weft::client {
namespace {

/// The random part keeps the id unique among the jobs that other machines send.
std::string new_id(const std::string& name) {
  return fmt::format("{}-{:06x}", dated_name(name), std::random_device()() >> 8U);
}

bool is_same_job(const Bundle& one, const Bundle& other) {
  const auto summary = [](const Bundle& bundle) {
    return std::tie(bundle.name, bundle.workflow, bundle.texts, bundle.flags, bundle.sbatch_flags,
                    bundle.results);
  };
  // A workflow is still the same if its folder has gained a file, but a job from a recipe must have the same
  // inputs.
  return summary(one) == summary(other) && (one.texts.empty() || one.files == other.files);
}

}  // namespace

Tasks::Tasks(Host host) : host_(std::move(host)), link_(std::make_unique<Link>(host_, Prompts::allowed)) {}

Tasks::~Tasks() = default;

void Tasks::follow_in_background(Observer on_change) {
  follower_ = std::make_unique<Follower>(host_, std::move(on_change));
}

Record Tasks::own_record(const std::string& id) const {
  Record record = Record::read(id);
  if (record.host.name != host_.name)
    throw InputError(fmt::format("{} was sent to {}, not {}", id, record.host.name, host_.name));
  return record;
}

Progress Tasks::send(Record& record, const std::function<void()>& undo) {
  record.state = State::sending;
  record.sent_at = os::unix_now();
  record.save();
  try {
    send_job(*link_, record);
  } catch (const InputError&) {
    undo();
    throw;
  } catch (const std::runtime_error& failure) {
    // If this were thrown, the caller would think that the job was lost and submit it again.
    record.trouble = failure.what();
  }
  remember_host(host_);
  if (follower_) follower_->wake();
  return record.progress();
}

Progress Tasks::submit(const Bundle& bundle) {
  // Connecting first means that an unreachable host leaves no job on the list.
  link_->use([](const Channel&) {});
  Record record{.id = new_id(bundle.name), .host = host_, .origin = std::filesystem::current_path()};
  bool is_unsent = false;
  for (const Record& earlier : Record::all()) {
    if (earlier.state != State::sending || earlier.host.name != host_.name ||
        !is_same_job(earlier.bundle, bundle))
      continue;
    record.id = earlier.id;
    is_unsent = true;
  }
  const RecordLock lock(record.id);
  if (is_unsent) record = Record::read(record.id);
  if (record.state != State::sending) return record.progress();
  record.bundle = bundle;
  return send(record, [&] {
    if (record.round > 1) return;
    record.erase();
    link_->ask(Remove{record.remote_folder()});
  });
}

Progress Tasks::resume(const std::string& id, const Bundle& bundle) {
  const RecordLock lock(own_record(id).id);
  Record record = own_record(id);
  const bool is_unsent = record.state == State::sending;
  if (!is_unsent) advance(*link_, record);
  if (!is_unsent && !has_ended(record.state))
    throw InputError(
        fmt::format("{} is still going, in job {}; wait for it, or cancel it", id, record.run.job_id));
  const Record before = record;
  record.round += is_unsent ? 0 : 1;
  record.bundle = bundle;
  // The outputs of a sweep that was expanded on the cluster are not declared here, so fetched files are
  // removed from the inputs.
  record.bundle.results = before.bundle.results;
  std::erase_if(record.bundle.files, [&](const auto& file) {
    return record.fetched.contains(os::Path(file.second).lexically_relative(record.bundle.results));
  });
  return send(record, [&] { before.save(); });
}

Progress Tasks::adopt(const std::string& run, const std::filesystem::path& results) {
  const Located found = link_->ask(Locate{run});
  for (const Record& known : Record::all()) {
    if (known.host.name == host_.name && found.run.ends_with(known.run_folder())) return known.progress();
  }
  const Record record{.id = new_id(found.name),
                      .host = host_,
                      .bundle = {.name = found.name, .results = std::filesystem::absolute(results)},
                      .adopted_run = found.run,
                      .origin = std::filesystem::current_path(),
                      .sent_at = os::unix_now(),
                      .state = State::queued};
  const RecordLock lock(record.id);
  record.save();
  if (follower_) follower_->wake();
  return record.progress();
}

void Tasks::want_missing(const std::string& id, const std::filesystem::path& results) {
  const RecordLock lock(own_record(id).id);
  Record record = own_record(id);
  if (!results.empty()) record.bundle.results = std::filesystem::absolute(results).lexically_normal();
  const auto is_missing = [&](const auto& file) {
    return !std::filesystem::exists(os::Path(record.bundle.results) / file.first);
  };
  if (std::erase_if(record.fetched, is_missing) > 0) record.journal_size = 0;
  record.save();
}

std::vector<Progress> Tasks::list() const {
  std::vector<Progress> jobs;
  for (const Record& record : Record::all()) {
    if (record.host.name == host_.name) jobs.push_back(record.progress());
  }
  return jobs;
}

Progress Tasks::update(const std::string& id, const std::vector<std::string>& also) {
  const RecordLock lock(own_record(id).id);
  Record record = own_record(id);
  const bool had_trouble = !record.trouble.empty();
  advance(*link_, record, also);
  if (follower_ && had_trouble) follower_->wake();
  return record.progress();
}

Progress Tasks::wait(const std::string& id, const Observer& on_update) {
  for (int misses = 0;;) {
    try {
      update(id);
      misses = 0;
    } catch (const Interruption&) {
      ++misses;
    }
    const Record record = own_record(id);
    if (on_update) on_update(record.progress());
    if (has_ended(record.state)) return record.progress();
    std::this_thread::sleep_for(sooner(pause_for(record) * (1 + misses), std::chrono::minutes(1)));
  }
}

void Tasks::cancel(const std::string& id) {
  if (own_record(id).state == State::sending) {
    const RecordLock lock(id);
    Record record = own_record(id);
    if (record.state == State::sending &&
        !link_->ask(Enquire{record.remote_folder(), record.round}).is_submitted) {
      record.state = State::cancelled;
      record.trouble.clear();
      return record.save();
    }
  }
  output_of({"cancel", "--", own_record(id).run_folder()});
}

std::vector<std::string> Tasks::left_behind(const std::string& id) {
  const Record record = own_record(id);
  if (!record.adopted_run.empty()) return {};
  std::vector<FileStamp> there = link_->ask(Follow{.run = record.run_folder(), .at_once = {"."}}).results;
  std::erase_if(there, [&](const FileStamp& file) {
    const bool is_slurms = file.name.starts_with("slurm-") && file.name.ends_with(".out");
    const bool was_compiled = file.name == "program" && !record.bundle.texts.empty();
    return is_slurms || file.name.starts_with(".weft/") || was_compiled || S_ISDIR(file.mode) ||
           record.bundle.texts.contains(file.name) ||
           (record.sent.contains(file.name) && record.sent.at(file.name).is_version(file));
  });
  std::vector<std::string> names;
  for (const WantedFile& file : wanted_in(record.bundle.results, there)) names.push_back(file.stamp.name);
  return names;
}

void Tasks::remove(const std::string& id) {
  const RecordLock lock(own_record(id).id);
  const Record record = own_record(id);
  if (record.adopted_run.empty()) link_->ask(Remove{record.remote_folder()});
  record.erase();
}

std::string Tasks::log(const std::string& id, const std::string& task) {
  return output_of({"logs", "--", own_record(id).run_folder(), task});
}

Scaling Tasks::scaling(const std::string& id) { return link_->ask(Measure{own_record(id).run_folder()}); }

ClusterInfo Tasks::describe_cluster() { return link_->ask(Describe{}); }

std::optional<RecipeFile> Tasks::find_recipe(const std::string& name) {
  if (auto own = find_recipe_here(name)) return own;
  std::optional<RecipeFile> found = link_->ask(FindRecipe{name});
  if (found) found->source.insert(0, host_.name + ":");
  return found;
}

int Tasks::run_weft(const std::vector<std::string>& arguments, const Printer& output, const Printer& errors) {
  int status = 0;
  bool has_printed = false;
  link_->use([&](const Channel& channel) {
    if (has_printed) throw Interruption("the connection to " + host_.name + " dropped");
    Printed printed = ask(channel, Invoke{arguments});
    for (; !printed.exit_status; printed = std::get<Printed>(receive_reply(channel))) {
      has_printed |= !printed.output.empty();
      output(printed.output);
      errors(printed.errors);
    }
    status = *printed.exit_status;
  });
  return status;
}

std::string Tasks::output_of(const std::vector<std::string>& arguments) {
  std::string output;
  std::string errors;
  const int status = run_weft(
      arguments, [&](std::string_view text) { output += text; },
      [&](std::string_view text) { errors += text; });
  if (status != 0) throw_complaint(errors);
  return output;
}

}  // namespace weft::client
