#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace weft::spank {

/// One `sbatch --dag`, as the weft program prepared it.
struct Submission {
  /// If this process is sbatch with --dag among its own options, this runs weft and puts the batch script on
  /// standard input. `settings` are the words of the plugstack.conf line.
  static std::optional<Submission> prepare_if_asked(const std::vector<std::string>& settings);

  /// Lets weft note the job's id, or remove the run folder if Slurm did not take the job. Under --wait it
  /// also waits for any successor, and is false unless the run succeeds.
  bool confirm() const;

  std::string program;
  bool waits = false;
  /// This is weft's exit status. Unless it is 0, there is to be no job.
  int status = 0;
  /// These are for the user, and are held back until Slurm's parser confirms that --dag was given.
  std::string messages;
  std::string run_folder;
  std::vector<std::pair<std::string, std::string>> control_variables;
};

}  // namespace weft::spank
