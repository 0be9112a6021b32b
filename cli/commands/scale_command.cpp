#include <fmt/core.h>

#include "app/sites/cluster_description.hpp"
#include "app/status/run_lookup.hpp"
#include "app/status/run_results.hpp"
#include "app/study/study_run.hpp"
#include "cli/commands/subcommands.hpp"
#include "cli/console/sent_jobs.hpp"
#include "cli/flags/host_flags.hpp"
#include "cli/flags/study_flags.hpp"
#include "client/recipes/study_file.hpp"
#include "report/text/scaling.hpp"
#include "slurm/commands/commands.hpp"
#include "weft/base/input_error.hpp"
#include "weft/recipes/recipes.hpp"

namespace weft::cli {
namespace {

struct Findings {
  Scaling scaling;
  client::Tally run;
  /// On this machine.
  os::Path folder;
};

Findings findings_in(const RunFolder& run) {
  const RunStatus status = current_status(run);
  return {scaling_in(run), tally_of(status), os::Path(status.workflow_file).parent_path()};
}

Findings findings_there(client::Tasks& tasks, const client::Progress& job) {
  return {tasks.scaling(job.id), job.run, job.results};
}

Findings earlier_findings(const HostFlags& remote, const std::string& typed) {
  if (const RunFolder run(os::Path(typed) / client::kStudyRunFolder); !remote.is_given() && run.holds_run())
    return findings_in(run);
  std::string name = typed;
  for (const client::Record& record : client::Record::all()) {
    if (RunFolder(record.bundle.results).path() == RunFolder(typed).path()) name = record.id;
  }
  const std::optional<RemoteRun> there = remote.find(name);
  if (!there && std::filesystem::exists(os::Path(typed) / "weft-scaling.json"))
    throw InputError("that study's run has been removed; what it found is in its weft-scaling.* files");
  if (!there) return findings_in(find_run(typed));
  client::Tasks tasks(there->host);
  return findings_there(tasks, tasks.update(there->id.empty() ? tasks.adopt(there->run, ".").id : there->id));
}

void require_recipe(const std::string& name, const client::RecipeFinder& find) {
  if (!name.empty() && !find(name) && !client::shipped_recipe(name))
    throw InputError(fmt::format(
        "there is no recipe '{}'; weft has autodock and mpi, and yours go in ~/.config/weft/recipes", name));
}

Findings new_findings(const HostFlags& remote, const client::Job& job, bool is_local) {
  if (!remote.is_given()) {
    require_recipe(job.program, recipe_on_this_cluster);
    return findings_in(run_study(job, !is_local && slurm::is_configured()));
  }
  if (is_local) throw InputError("--local and --host exclude each other");
  client::Recipes recipes(remote.host());
  require_recipe(job.program, [&](const std::string& name) { return recipes.tasks().find_recipe(name); });
  client::Bundle bundle = recipes.bundle(job);
  // A prediction would be a guess.
  bundle.sbatch_flags.emplace_back("--quiet");
  const client::Progress sent = recipes.tasks().submit(bundle);
  say("the study goes on if you leave; weft scale --from " + sent.id + " shows it at any time");
  return findings_there(recipes.tasks(), watch_sent(recipes.tasks(), sent.id));
}

/// A time-out is what the user asked for.
bool went_well(const Findings& found) {
  if (!found.run.reason.empty()) say(found.run.reason);
  for (const client::Failure& failure : found.run.failures) {
    if (failure.has_timed_out) continue;
    print_aside(report::failure_text(failure));
    return false;
  }
  return found.scaling.recommended.has_value() &&
         std::ranges::none_of(found.scaling.points, &ScalingPoint::has_failed);
}

}  // namespace

int scale_command(Flags& flags) {
  StudyFlags study;
  HostFlags remote;
  std::string from;
  std::string page;
  bool is_local = false;
  bool json = false;
  bool csv = false;
  study.declare(flags);
  remote.declare(flags);
  remote.declare_folder(flags);
  flags.flag("--local", is_local, "Run on this machine even where there is Slurm");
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

  const Findings found =
      from.empty() ? new_findings(remote, study.job(), is_local) : earlier_findings(remote, from);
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
  return went_well(found) ? kSuccess : kRunFailed;
}

}  // namespace weft::cli
