#include <algorithm>

#include <fmt/chrono.h>
#include <fmt/format.h>

#include "base/os/host.hpp"
#include "base/text.hpp"
#include "shims/commands.hpp"
#include "shims/query/queue_format.hpp"
#include "shims/real_command.hpp"
#include "shims/streams.hpp"

namespace weft::shims {
namespace {

constexpr auto kNothing = sbatch::Takes::nothing;
constexpr auto kQueueOptions = std::to_array<Options::Spec>({{"account", 'A'},
                                                             {"all", 'a', kNothing},
                                                             {"array", 'r', kNothing},
                                                             {"clusters", 'M'},
                                                             {"format", 'o'},
                                                             {"Format", 'O'},
                                                             {"hide", 0, kNothing},
                                                             {"jobs", 'j', sbatch::Takes::attached_value},
                                                             {"local", 0, kNothing},
                                                             {"long", 'l', kNothing},
                                                             {"me", 0, kNothing},
                                                             {"name", 'n'},
                                                             {"noconvert", 0, kNothing},
                                                             {"noheader", 'h', kNothing},
                                                             {"partition", 'p'},
                                                             {"qos", 'q'},
                                                             {"sort", 'S'},
                                                             {"states", 't'},
                                                             {"user", 'u'}});

/// Gives the option that says which columns to print, and its value.
std::pair<std::string, std::string> columns_in(const Options& options) {
  if (options.has("format") || options.has("Format"))
    return options.has("format") ? std::pair("format", options.find("format").value_or(""))
                                 : std::pair("Format", options.find("Format").value_or(""));
  if (options.has("long")) return {"format", "%.18i %.9P %.8j %.8u %.8T %.10M %.9l %.6D %R"};
  if (const auto names = os::variable("SQUEUE_FORMAT2")) return {"Format", *names};
  return {"format", os::variable("SQUEUE_FORMAT").value_or("%.18i %.9P %.8j %.8u %.2t %.10M %.6D %R")};
}

/// Leaves out the run's own jobs, as a script that waits for an empty queue would wait for them for ever.
std::string lines_of_real_jobs(const Options& options, const NamedJobs& named,
                               const std::vector<std::string>& own_jobs) {
  if ((!named.empty() && named.real.empty()) || !has_real("squeue")) return {};
  const auto [option, columns] = columns_in(options);
  os::Arguments arguments = options.all_but({"jobs", "format", "Format", "long"});
  arguments.insert(
      arguments.end(),
      {"--noheader", fmt::format("--{}={}{}", option, option == "format" ? "%A|" : "jobid:|,", columns)});
  if (!named.empty()) arguments.push_back(fmt::format("--jobs={}", fmt::join(named.real, ",")));
  const os::Captured real = ask_real("squeue", arguments);
  if (real.code != 0 && real.errors.find("Invalid job id") == std::string::npos)
    throw std::runtime_error(std::string(trimmed(real.errors)));
  std::string lines;
  for (const std::string& line : split(real.output, '\n')) {
    const std::size_t bar = line.find('|');
    if (bar != std::string::npos && std::ranges::count(own_jobs, line.substr(0, bar)) == 0)
      lines += line.substr(bar + 1) + '\n';
  }
  return lines;
}

}  // namespace

int run_squeue(const os::Arguments& arguments) {
  const Options options(kQueueOptions, arguments);
  NamedJobs named;
  named.add(options.find("jobs").value_or(""));
  for (const std::string& word : options.words()) named.add(word);
  if (named.captured.empty() && !named.empty() && has_real("squeue")) become_real("squeue", arguments);
  const auto [option, columns] = columns_in(options);
  const QueueFormat format =
      option == "format" ? QueueFormat::with_letters(columns) : QueueFormat::with_names(columns);

  capture::Call::Query query;
  query.mutable_jobs()->Add(named.captured.begin(), named.captured.end());
  for (const std::string& name : options.list("name")) query.add_names(name);
  query.set_wants_ended(options.has("states"));
  query.set_tells_ends(std::ranges::any_of(options.list("states"), [](const std::string& state) {
    return std::ranges::count(std::array<std::string_view, 3>{"all", "f", "failed"}, in_lower_case(state)) >
           0;
  }));
  const JobRows found = named.empty() || !named.captured.empty()
                            ? JobRows::ask(std::move(query), !options.has("array"))
                            : JobRows();
  if (named.captured.size() + named.real.size() == 1 && !found.knows_any) {
    print_error("slurm_load_jobs error: Invalid job id specified");
    return 1;
  }
  std::string text;
  if (!options.has("noheader") && options.has("long"))
    text = fmt::format("{:%a %b %d %H:%M:%S %Y}\n", fmt::localtime(std::time(nullptr)));
  if (!options.has("noheader")) text += format.heading();
  for (const JobRow& row : found.rows) {
    if (row.fits(options, "states", "user")) text += format.line_for(row);
  }
  print(text + lines_of_real_jobs(options, named, found.own_jobs));
  return 0;
}

}  // namespace weft::shims
