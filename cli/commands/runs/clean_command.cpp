#include <fmt/format.h>

#include "app/project/clean.hpp"
#include "base/text.hpp"
#include "cli/commands/subcommands.hpp"
#include "cli/console/console.hpp"
#include "cli/console/console_observer.hpp"

namespace weft::cli {
namespace {

void print_path(const std::string& path) { print_result(one_line(path) + "\n"); }

void remove_kept(const app::CleanConfig& config) {
  ConsoleObserver console;
  const auto on_file = [&](const std::string& path) {
    if (config.is_dry_run) print_path(path);
  };
  const app::RemovedFiles removed = app::remove_kept_files(config, on_file, console);
  print_result(fmt::format("{} {}, {}\n", config.is_dry_run ? "would remove" : "removed",
                           counted(removed.count, "kept file"), to_text(removed.size)));
}

void move_stale(const app::CleanConfig& config) {
  ConsoleObserver console;
  const app::MovedFiles moved = app::move_stale_files(config, print_path, console);
  print_result(fmt::format("{} {}{}\n", config.is_dry_run ? "would move" : "moved",
                           counted(moved.count, "stale file"),
                           moved.destination ? ": " + one_line(*moved.destination) : ""));
}

}  // namespace

int clean_command(Flags& flags) {
  std::string path;
  bool stale = false;
  bool is_dry_run = false;
  flags.option("FILE", "", path, "A workflow; if left out, those of the current folder");
  flags.flag("--stale", stale, "Instead, move the outputs of dropped and skipped tasks to the kept files");
  flags.flag("--dry-run", is_dry_run, "List the files, and change nothing");
  flags.parse();

  const app::CleanConfig config{path, is_dry_run};
  stale ? move_stale(config) : remove_kept(config);
  return kSuccess;
}

}  // namespace weft::cli
