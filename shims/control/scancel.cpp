#include <algorithm>
#include <csignal>

#include <fmt/format.h>

#include "base/text.hpp"
#include "formats/syntax/signal_values.hpp"
#include "shims/commands.hpp"
#include "shims/query/job_row.hpp"
#include "shims/real_command.hpp"
#include "weft/base/input_error.hpp"

namespace weft::shims {
namespace {

/// Gives the real jobs that pass the filters, but for the run's own.
std::vector<std::string> real_jobs_for(const Options& options, const NamedJobs& named,
                                       const std::vector<std::string>& own_jobs) {
  os::Arguments arguments{"--noheader", "--format=%A", "--me"};
  for (const auto& [name, value] : options.given()) {
    if (name == "state" || name == "jobname")
      arguments.push_back(flag_for(name == "state" ? "states" : "name", value));
    if (name == "account" || name == "name" || name == "partition" || name == "qos" || name == "user")
      arguments.push_back(flag_for(name, value));
  }
  if (!named.empty()) arguments.push_back(fmt::format("--jobs={}", fmt::join(named.real, ",")));
  std::vector<std::string> jobs = split(ask_real("squeue", arguments).output, '\n');
  std::erase_if(jobs, [&](const std::string& id) { return std::ranges::count(own_jobs, id) > 0; });
  return jobs;
}

}  // namespace

int run_scancel(const os::Arguments& arguments) {
  constexpr auto kFlag = sbatch::Takes::nothing;
  constexpr auto kOptions = std::to_array<Options::Spec>({{"account", 'A'},
                                                          {"batch", 'b', kFlag},
                                                          {"clusters", 'M'},
                                                          {"ctld", 0, kFlag},
                                                          {"full", 'f', kFlag},
                                                          {"hurry", 'H', kFlag},
                                                          {"jobname"},
                                                          {"me", 0, kFlag},
                                                          {"name", 'n'},
                                                          {"partition", 'p'},
                                                          {"qos", 'q'},
                                                          {"quiet", 'Q', kFlag},
                                                          {"signal", 's'},
                                                          {"state", 't'},
                                                          {"user", 'u'},
                                                          {"verbose", 'v', kFlag}});
  const Options options(kOptions, arguments);
  NamedJobs named;
  for (const std::string& word : options.words()) named.add(word);
  if (named.captured.empty() && !named.empty()) {
    if (has_real("scancel")) become_real("scancel", arguments);
    return 0;
  }
  if (named.empty() &&
      options.all_but({"batch", "clusters", "ctld", "full", "hurry", "quiet", "signal", "verbose"}).empty())
    throw InputError("No job identification provided");
  if (const auto signal = options.find("signal");
      signal && formats::parse_signal(*signal) != SIGKILL && formats::parse_signal(*signal) != SIGTERM)
    throw InputError("weft cannot honour --signal; it can only end a job");

  capture::Call::Query query;
  query.mutable_jobs()->Add(named.captured.begin(), named.captured.end());
  for (const char* option : {"name", "jobname"}) {
    for (const std::string& name : options.list(option)) query.add_names(name);
  }
  const JobRows found = JobRows::ask(std::move(query), false);
  capture::Call call;
  call.mutable_change()->set_what(capture::Call::Change::CANCEL);
  for (const JobRow& row : found.rows) {
    if (!row.fits(options, "state", "user")) continue;
    capture::JobName& name = *call.mutable_change()->add_jobs();
    name.set_id(row.job.array() == 0 ? row.job.id() : row.job.array());
    if (row.job.array() != 0) name.set_index(row.job.index());
  }
  ask_run(std::move(call));
  if ((!named.empty() && named.real.empty()) || !has_real("scancel")) return 0;
  os::Arguments real = real_jobs_for(options, named, found.own_jobs);
  if (!real.empty()) become_real("scancel", std::move(real));
  return 0;
}

}  // namespace weft::shims
