#include "runtime/store/history.hpp"

#include <algorithm>
#include <chrono>
#include <functional>

#include <fmt/core.h>
#include <unistd.h>
#include <xxhash.h>

#include "base/os/host.hpp"
#include "base/os/state_folder.hpp"
#include "runtime/store/history.pb.h"
#include "runtime/store/run_folder.hpp"

namespace weft {
namespace {

constexpr std::string_view kHistoryHeader = "weft history 1 ";
constexpr std::size_t kMostKeptRuns = 30;

std::string digest_of(std::string_view bytes) {
  return fmt::format("{:016x}", XXH3_64bits(bytes.data(), bytes.size()));
}

void encode_patterns(const PastRun& run, history::Run& stored) {
  for (const auto& [key, scenario] : run.scenarios) {
    history::Run::BranchScenario& entry = (*stored.mutable_scenarios())[key];
    entry.set_skipped(scenario.skipped);
    entry.set_failed(scenario.failed);
    entry.set_iterations(scenario.iterations);
  }
  for (const auto& [key, time] : run.setups)
    (*stored.mutable_setup_seconds())[key] = static_cast<float>(time.count());
  for (const auto& [task, expansion_input] : run.expansion_inputs) {
    history::Run::ExpansionInput& entry = *stored.add_expansion_inputs();
    entry.set_task(task);
    *entry.mutable_contents() = {expansion_input.begin(), expansion_input.end()};
  }
}

void decode_patterns(const history::Run& stored, PastRun& run) {
  for (const auto& [key, entry] : stored.scenarios())
    run.scenarios[key] = {entry.skipped(), entry.failed(), std::max(entry.iterations(), 1.0F)};
  for (const auto& [key, seconds] : stored.setup_seconds()) run.setups[key] = Seconds(seconds);
  for (const history::Run::ExpansionInput& entry : stored.expansion_inputs())
    run.expansion_inputs[entry.task()] = {entry.contents().begin(), entry.contents().end()};
}

std::string encode_run(const PastRun& run) {
  history::Run stored;
  for (const Hardware& hardware : run.nodes) {
    history::Run::Node& node = *stored.add_nodes();
    node.set_processor(hardware.processor);
    node.set_speed(hardware.speed);
    node.set_cpu_share(hardware.cpu_share);
  }
  for (const auto& [key, samples] : run.samples) {
    history::Run::Step& step = *stored.add_steps();
    step.set_key(key);
    for (const PastRun::Sample& sample : samples) {
      history::Run::Sample& entry = *step.add_samples();
      entry.set_member(sample.member);
      entry.set_node(index_of(sample.node));
      entry.set_wall_seconds(static_cast<float>(sample.wall.count()));
      entry.set_cpu_seconds(static_cast<float>(sample.cpu.count()));
      entry.set_peak_memory(sample.peak_memory.count);
      entry.set_input_size(sample.input_size.count);
      entry.set_lacks_input_size(!sample.has_input_size);
      for (const Bytes size : sample.output_sizes) entry.add_output_sizes(size.count);
    }
  }
  stored.set_counts_uncompressed(run.counts_uncompressed);
  for (const auto& [key, definition] : run.definitions) {
    history::Run::Definition& entry = (*stored.mutable_definitions())[key];
    entry.set_key(definition.key);
    *entry.mutable_words() = {definition.words.begin(), definition.words.end()};
  }
  encode_patterns(run, stored);
  const std::string body = stored.SerializeAsString();
  return fmt::format("{}{}\n{}", kHistoryHeader, digest_of(body), body);
}

std::optional<PastRun> decode_run(std::string_view bytes) {
  const std::string_view body = bytes.substr(bytes.find('\n') + 1);
  history::Run stored;
  if (!bytes.starts_with(std::string(kHistoryHeader) + digest_of(body)) ||
      !stored.ParseFromArray(body.data(), static_cast<int>(body.size())))
    return std::nullopt;
  PastRun run;
  decode_patterns(stored, run);
  run.counts_uncompressed = stored.counts_uncompressed();
  for (const auto& [key, entry] : stored.definitions())
    run.definitions[key] = {entry.key(), {entry.words().begin(), entry.words().end()}};
  for (const history::Run::Node& node : stored.nodes())
    run.nodes.add({node.processor(), node.speed(), node.cpu_share()});
  for (const history::Run::Step& step : stored.steps()) {
    std::vector<PastRun::Sample>& samples = run.samples[step.key()];
    for (const history::Run::Sample& entry : step.samples()) {
      PastRun::Sample sample{entry.member(),
                             NodeId{entry.node()},
                             Seconds(entry.wall_seconds()),
                             Seconds(entry.cpu_seconds()),
                             {entry.peak_memory()},
                             {entry.input_size()}};
      if (!run.nodes.contains(sample.node)) return std::nullopt;
      for (const std::int64_t size : entry.output_sizes()) sample.output_sizes.push_back({size});
      sample.has_input_size = !entry.lacks_input_size();
      samples.push_back(std::move(sample));
    }
  }
  return run;
}

/// Other processes may remove entries at any moment, so here and below an error only means that one is gone.
std::vector<os::Path> newest_first_in(const os::Path& folder) {
  std::error_code gone;
  std::vector<os::Path> entries;
  for (std::filesystem::directory_iterator entry(folder, gone); entry != end(entry); entry.increment(gone))
    entries.push_back(entry->path());
  std::ranges::sort(entries, std::greater());
  return entries;
}

std::vector<PastRun> read_runs(const std::vector<os::Path>& files, std::size_t most) {
  std::vector<PastRun> runs;
  for (const os::Path& file : files) {
    if (runs.size() == most) break;
    try {
      if (auto run = decode_run(os::read_file(file))) runs.push_back(std::move(*run));
    } catch (const std::system_error&) {
      continue;
    }
  }
  return runs;
}

void forget_old_runs(const os::Path& folder) {
  constexpr std::uintmax_t kMostBytes = 4'000'000;
  std::error_code gone;
  std::size_t count = 0;
  std::uintmax_t bytes = 0;
  for (const os::Path& file : newest_first_in(folder)) {
    const std::uintmax_t size = std::filesystem::file_size(file, gone);
    bytes += gone ? 0 : size;
    ++count;
    if (count > kMostKeptRuns || (count > 1 && bytes > kMostBytes)) std::filesystem::remove(file, gone);
  }
}

void forget_old_workflows(const os::Path& all) {
  constexpr std::size_t kMostWorkflows = 100;
  const std::vector<os::Path> folders = newest_first_in(all);
  if (folders.size() <= kMostWorkflows) return;
  std::error_code gone;
  std::multimap<std::filesystem::file_time_type, os::Path> by_use;
  for (const os::Path& folder : folders)
    by_use.emplace(std::filesystem::last_write_time(folder, gone), folder);
  while (by_use.size() > kMostWorkflows)
    std::filesystem::remove_all(by_use.extract(by_use.begin()).mapped(), gone);
}

}  // namespace

History::History(const std::string& workflow_name, const os::Path& folder)
    : folder_(state_folder() / "history" / (safe_name(workflow_name) + "-" + digest_of(workflow_name))),
      imports_folder_(state_folder() / "imported" / folder_.filename()),
      origin_(digest_of(folder.native())) {}

std::vector<PastRun> History::recent_runs() const {
  // This is more than a step needs, because a run that failed early has measured few steps.
  constexpr std::size_t kMostRead = 10;
  std::vector<os::Path> files = newest_first_in(folder_);
  const auto is_from_here = [&](const os::Path& file) { return file.native().ends_with(origin_); };
  if (std::ranges::any_of(files, is_from_here)) std::erase_if(files, std::not_fn(is_from_here));
  std::vector<PastRun> runs = read_runs(files, kMostRead);
  for (PastRun& run : read_runs(newest_first_in(imports_folder_), kMostKeptRuns)) {
    run.is_imported = true;
    runs.push_back(std::move(run));
  }
  return runs;
}

void History::add(const PastRun& run) const {
  const os::Path& folder = run.is_imported ? imports_folder_ : folder_;
  std::filesystem::create_directories(folder);
  const auto now = std::chrono::system_clock::now().time_since_epoch().count();
  os::replace_file(folder / fmt::format("{:020}-{}-{}-{}", now, os::host_name(), getpid(), origin_),
                   encode_run(run));
  forget_old_runs(folder);
  forget_old_workflows(folder.parent_path());
}

}  // namespace weft
