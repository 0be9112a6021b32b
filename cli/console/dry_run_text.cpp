#include "cli/console/dry_run_text.hpp"

#include <fmt/format.h>

#include "report/text/table.hpp"

namespace weft::cli {

std::string dry_run_text(const app::DryRun& dry) {
  const std::string rest = fmt::format("{} up to date{}", dry.up_to_date,
                                       dry.left_out > 0 ? fmt::format(", {} left out", dry.left_out) : "");
  if (dry.tasks.empty()) return fmt::format("{}: nothing would run; {}\n", dry.name, rest);
  std::vector<report::Row> rows{{"TASK", "TIME", "WHY IT WOULD RUN"}};
  for (const app::DryRun::Entry& entry : dry.tasks)
    rows.push_back({entry.task, entry.time ? to_text(*entry.time) : "?", report::printable(entry.reason)});
  return fmt::format("{}\n{}: {} would run in about {}{}; {}\n", report::table(rows), dry.name,
                     counted(dry.tasks.size(), "task"), to_text(dry.makespan),
                     dry.is_guess ? " (a guess)" : "", rest);
}

}  // namespace weft::cli
