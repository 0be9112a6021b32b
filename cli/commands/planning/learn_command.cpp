#include <algorithm>

#include "app/learning/learn.hpp"
#include "cli/commands/subcommands.hpp"
#include "cli/console/console.hpp"
#include "cli/console/console_observer.hpp"
#include "cli/flags/parameter_flags.hpp"
#include "report/text/table.hpp"
#include "weft/base/input_error.hpp"

namespace weft::cli {

int learn_command(Flags& flags) {
  std::string path;
  std::vector<std::string> files;
  ParameterFlags parameters;
  flags.required("FLOW", path, "The workflow");
  flags.list("FILE", "FILE", files,
             "sacct's output, a Nextflow trace, a Snakemake benchmark, WfFormat, or a CSV with the columns "
             "task and seconds; - is standard input");
  parameters.declare(flags);
  flags.parse();
  if (files.empty()) throw InputError("name a file of run times after the workflow");

  ConsoleObserver console;
  app::LearnedTimes learned = app::learn(path, parameters.values(), files, console);
  std::vector<report::Row> rows{{"ENTRY", "TIMES", "SHORTEST", "MEDIAN", "LONGEST"}};
  for (auto& [entry, times] : learned.by_entry) {
    std::ranges::sort(times);
    rows.push_back({entry, std::to_string(times.size()), to_text(times.front()),
                    to_text((times[(times.size() - 1) / 2] + times[times.size() / 2]) / 2),
                    to_text(times.back())});
  }
  for (const std::string& entry : learned.other_entries) rows.push_back({entry, "0", "-", "-", "-"});
  print_result(report::table(rows));
  return kSuccess;
}

}  // namespace weft::cli
