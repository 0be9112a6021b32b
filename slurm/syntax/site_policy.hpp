#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <sys/types.h>

namespace weft::sbatch {

/// Gives the folder of $SLURM_CONF, which Slurm's programs set for their plugins. It gives nothing if that is
/// only the copy which a configless host has fetched, as weft's files are not fetched with it.
std::optional<std::filesystem::path> folder_of_slurm_conf();
/// Gives that folder, where a site keeps weft's files too, or else /etc/slurm.
std::filesystem::path site_folder();

/// What weft.conf allows. An empty list or limit allows all.
struct SitePolicy {
  /// Throws a std::runtime_error, with the file and line, if it is there and cannot be used.
  static SitePolicy read(const std::filesystem::path& file = site_folder() / "weft.conf");
  /// Reads the text of such a file. `source` names it in errors.
  static SitePolicy parse(const std::string& text, const std::string& source);

  struct Job {
    uid_t user = 0;
    gid_t group = 0;
    /// The names have commas between them.
    std::string_view partitions;
    std::size_t nodes = 0;
    std::size_t tasks = 0;
    bool is_exclusive = false;
  };
  /// Says why the job may not run. The text is empty if it may.
  std::string objection_to(const Job& job) const;

  std::vector<std::string> users;
  std::vector<std::string> groups;
  std::vector<std::string> partitions;
  std::optional<std::size_t> max_nodes;
  std::optional<std::size_t> max_tasks;
  /// One run may have this many jobs in the queue under --dag-mode=jobs.
  std::optional<std::size_t> max_jobs;

  bool allows_whole_nodes = true;
  /// Whether weft may name a job's nodes. The user's own --nodelist is not weft's choice.
  bool allows_pins = true;
  bool allows_giving_back = true;
  /// Whether a job may submit another that continues its run.
  bool allows_successors = true;
  /// The lowest and the highest port that a run may listen on.
  std::optional<std::pair<int, int>> ports;

  /// The lines that still matter once a job is admitted, for `parse`.
  std::string lines_for_job;
};

}  // namespace weft::sbatch
