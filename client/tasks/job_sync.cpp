#include "client/tasks/job_sync.hpp"

#include "base/os/stopwatch.hpp"
#include "client/tasks/local_copies.hpp"
#include "weft/base/input_error.hpp"

namespace weft::client {
namespace {

void run_step(Link& link, Record& record, const std::function<void(const Channel&)>& step) {
  try {
    link.use(step);
    record.trouble.clear();
  } catch (const std::exception& failure) {
    record.trouble = failure.what();
    record.save();
    throw;
  }
  record.save();
}

void deliver_files(const Channel& channel, Record& record) {
  Deliver delivery{record.remote_folder(), {}, record.bundle.texts};
  try {
    for (const auto& [name, path] : record.bundle.files)
      delivery.files.push_back(record.sent[name] = FileStamp::of(path, name));
  } catch (const std::system_error& failure) {
    throw InputError(failure.what());
  }
  record.save();
  send_files(channel, ask(channel, delivery),
             [&](const std::string& name) { return record.bundle.files.at(name); });
  receive_reply(channel);
}

void fetch_results(const Channel& channel, Record& record, std::vector<FileStamp> results) {
  std::erase_if(results, [&](const FileStamp& result) {
    return std::ranges::any_of(std::array{&record.sent, &record.fetched}, [&](const auto* known) {
      return known->contains(result.name) && known->at(result.name).is_version(result);
    });
  });
  const Fetch fetch{record.run_folder(), wanted_in(record.bundle.results, results)};
  const auto note = [&](const FileStamp& stamp) { record.fetched[stamp.name] = stamp; };
  if (!fetch.files.empty()) {
    LocalCopies local(record);
    ask(channel, fetch);
    receive_files(
        channel, fetch.files, record.bundle.results, note,
        [&](const os::Path& path, const FileStamp& result) { return local.make_room(path, result.name); });
    receive_reply(channel);
  }
  // This also notes the files that had arrived just before a crash.
  std::ranges::for_each(results, note);
}

State state_for(RunState run, bool has_results) {
  switch (run) {
    case RunState::pending:
      return has_results ? State::partial_results : State::queued;
    case RunState::running:
      return has_results ? State::partial_results : State::running;
    case RunState::succeeded:
      return State::succeeded;
    case RunState::cancelled:
      return State::cancelled;
    default:
      return has_results ? State::partial_failure : State::failed;
  }
}

void follow_run(const Channel& channel, Record& record, const std::vector<std::string>& also) {
  Snapshot seen =
      ask(channel, Follow{record.run_folder(), record.journal_size, record.bundle.extra_results, also});
  if (!seen.exists) {
    const bool had_results = record.state == State::succeeded || record.state == State::partial_failure;
    if (had_results && record.journal_size == 0)
      throw std::runtime_error(
          "some of its results are no longer here, and its folder on the cluster is gone");
    if (has_ended(record.state)) return;
    record.state = State::failed;
    record.run.reason = "its folder on the cluster, " + record.run_folder() + ", is gone";
    return;
  }
  if (seen.tally.job_id.empty()) seen.tally.job_id = record.run.job_id;
  record.run = seen.tally;
  // The job does not count as ended until its results have been fetched.
  if (seen.state != RunState::pending && !has_ended(record.state))
    record.state = state_for(RunState::running, !record.fetched.empty());
  fetch_results(channel, record, std::move(seen.results));
  record.journal_size = seen.journal_size;
  record.state = state_for(seen.state, !record.fetched.empty());
}

}  // namespace

void send_job(Link& link, Record& record) {
  run_step(link, record, [&](const Channel& channel) {
    const Bundle& bundle = record.bundle;
    Receipt receipt = ask(channel, Enquire{record.remote_folder(), record.round});
    if (!receipt.is_submitted) {
      deliver_files(channel, record);
      receipt = ask(channel, Submit{record.remote_folder(), record.round, bundle.workflow, bundle.flags,
                                    bundle.sbatch_flags});
    }
    record.state = State::queued;
    record.run = {.job_id = receipt.job_id};
    record.remarks = receipt.remarks;
  });
}

void advance(Link& link, Record& record, const std::vector<std::string>& also) {
  if (record.state != State::sending)
    return run_step(link, record, [&](const Channel& channel) { follow_run(channel, record, also); });
  try {
    send_job(link, record);
  } catch (const InputError& mistake) {
    record.state = State::failed;
    record.run.reason = mistake.what();
    record.trouble.clear();
    record.save();
  }
}

Seconds pause_for(const Record& record) {
  return std::clamp<Seconds>((os::unix_now() - record.sent_at) / 10, std::chrono::seconds(1),
                             std::chrono::minutes(1));
}

}  // namespace weft::client
