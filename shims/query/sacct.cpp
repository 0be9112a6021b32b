#include <fmt/format.h>

#include "shims/commands.hpp"
#include "shims/query/account_format.hpp"
#include "shims/real_command.hpp"
#include "shims/streams.hpp"

namespace weft::shims {

int run_sacct(const os::Arguments& arguments) {
  constexpr auto kFlag = sbatch::Takes::nothing;
  constexpr auto kOptions = std::to_array<Options::Spec>({{"account", 'A'},
                                                          {"allclusters", 'L', kFlag},
                                                          {"allocations", 'X', kFlag},
                                                          {"allusers", 'a', kFlag},
                                                          {"array", 0, kFlag},
                                                          {"brief", 'b', kFlag},
                                                          {"clusters", 'M'},
                                                          {"delimiter"},
                                                          {"duplicates", 'D', kFlag},
                                                          {"endtime", 'E'},
                                                          {"fields"},
                                                          {"format", 'o'},
                                                          {"jobs", 'j'},
                                                          {"local", 0, kFlag},
                                                          {"name"},
                                                          {"noconvert", 0, kFlag},
                                                          {"noheader", 'n', kFlag},
                                                          {"parsable", 'p', kFlag},
                                                          {"parsable2", 'P', kFlag},
                                                          {"partition", 'r'},
                                                          {"qos", 'q'},
                                                          {"starttime", 'S'},
                                                          {"state", 's'},
                                                          {"user", 'u'}});
  const Options options(kOptions, arguments);
  NamedJobs named;
  named.add(options.find("jobs").value_or(""));
  const bool asks_slurm = (named.empty() || !named.real.empty()) && has_real("sacct");
  if (named.captured.empty() && !named.empty() && asks_slurm) become_real("sacct", arguments);
  const AccountFormat format(options);

  capture::Call::Query query;
  query.mutable_jobs()->Add(named.captured.begin(), named.captured.end());
  for (const std::string& name : options.list("name")) query.add_names(name);
  query.set_wants_ended(true);
  query.set_tells_ends(true);
  const JobRows found = named.empty() || !named.captured.empty()
                            ? JobRows::ask(std::move(query), !options.has("array"))
                            : JobRows();
  std::string text = options.has("noheader") ? "" : format.heading();
  if (asks_slurm) {
    os::Arguments for_slurm = options.all_but({"jobs"});
    for_slurm.emplace_back("--noheader");
    if (!named.empty()) for_slurm.push_back(fmt::format("--jobs={}", fmt::join(named.real, ",")));
    // A site may keep no accounts, and the run still knows its own jobs.
    text += ask_real("sacct", for_slurm).output;
  }
  for (const JobRow& row : found.rows) {
    if (!row.fits(options, "state", "user")) continue;
    text += format.line_for(row, false);
    if (!options.has("allocations") && !row.is_pending() && row.progress().starts() > 0)
      text += format.line_for(row, true);
  }
  print(text);
  return 0;
}

}  // namespace weft::shims
