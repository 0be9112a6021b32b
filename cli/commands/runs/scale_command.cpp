#include "app/status/run_lookup.hpp"
#include "app/study/study.hpp"
#include "cli/commands/subcommands.hpp"
#include "cli/console/console.hpp"
#include "cli/console/console_observer.hpp"
#include "cli/console/sent_job_text.hpp"
#include "cli/flags/host_flags.hpp"
#include "cli/flags/study_flags.hpp"
#include "report/text/scaling.hpp"
#include "weft/base/input_error.hpp"

namespace weft::cli {

int scale_command(Flags& flags) {
  StudyFlags study;
  app::StudyConfig config;
  std::string from;
  std::string page;
  bool json = false;
  bool csv = false;
  study.declare(flags);
  declare_host(flags, config.host);
  declare_remote_dir(flags, config.host);
  flags.flag("--local", config.is_local, "Run on this machine even where there is Slurm");
  flags.option("--from", "STUDY", from,
               "Run nothing, and show this study, by its folder or id, as far as it has come");
  flags.flag("--json", json, "Print JSON");
  flags.flag("--csv", csv, "Print CSV");
  flags.option("--html", "FILE", page, "Write the page with the charts here, not in the study's folder");
  flags.parse();

  if (json && csv) throw InputError("--json and --csv exclude each other; the study's folder gets both");
  if (from.empty() != study.has_command())
    throw InputError(from.empty() ? "name a command, as in: weft scale --cores 1,2,4 -- ./solver"
                                  : "--from runs nothing, so it takes no command");

  ConsoleObserver console;
  const app::StudyResult found = from.empty()
                                     ? app::run_study(study.job(), config, sent_job_printer(), console)
                                     : app::earlier_study(config.host, from);
  const Scaling& scaling = found.scaling;
  if (json || csv) {
    print_result(json ? report::scaling_json(scaling) : report::scaling_csv(scaling));
    std::ranges::for_each(scaling.caveats, say);
  } else {
    print_result(report::scaling_text(scaling));
  }
  std::filesystem::create_directories(found.folder);
  write_result(found.folder / "weft-scaling.csv", report::scaling_csv(scaling));
  write_result(found.folder / "weft-scaling.json", report::scaling_json(scaling));
  if (page.empty()) page = RunFolder(found.folder / "weft-scaling.html").display_name();
  write_result(page, report::scaling_page(scaling));
  say("the charts are in " + page);
  if (!found.run.reason.empty()) say(found.run.reason);
  if (const client::Failure* const failure = found.first_failure()) print_to_stderr(failure_text(*failure));
  return found.went_well() ? kSuccess : kRunFailed;
}

}  // namespace weft::cli
