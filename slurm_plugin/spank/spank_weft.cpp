// These are the plugin's hooks. srun, salloc, slurmd and slurmstepd load it too, but it acts only in sbatch
// --dag.

#include <cstdio>
#include <cstdlib>
#include <exception>
#include <optional>

// Slurm 22.05 declares the hooks without C linkage.
extern "C" {
#include <slurm/spank.h>
}

#include "slurm/syntax/protocol.hpp"
#include "slurm_plugin/spank/submission.hpp"

extern "C" {
extern const char plugin_name[] = "weft";
extern const char plugin_type[] = "spank";
extern const unsigned int plugin_version = SLURM_VERSION_NUMBER;
extern const unsigned int spank_plugin_version = 1;
}

namespace {

using weft::spank::Submission;

struct State {
  /// Slurm's own parser found one of our options.
  bool option_given = false;
  std::optional<Submission> submission;
};

// The state is never destroyed, as sbatch calls the exit hook from an atexit handler, after static
// destructors may have run.
State& state() {
  static auto* const instance = new State();
  return *instance;
}

int on_option(int /*value*/, const char* /*argument*/, int /*remote*/) {
  state().option_given = true;
  return ESPANK_SUCCESS;
}

void register_options(spank_t spank) {
  for (const weft::sbatch::DagOption& option : weft::sbatch::kDagOptions) {
    // These views are whole string literals, which Slurm copies.
    const auto c_text = [](std::string_view text) { return const_cast<char*>(text.begin()); };
    spank_option entry{c_text(option.name),
                       c_text(option.value_name),
                       c_text(option.help),
                       option.value_name.empty() ? 0 : 1,
                       0,
                       on_option};
    spank_option_register(spank, &entry);
  }
}

/// Exits instead of returning an error, which Slurm would bury under its own words about plugins.
[[noreturn]] void exit_with(int status, const std::string& message) {
  static_cast<void>(std::fputs(message.c_str(), stderr));
  std::exit(status);
}

}  // namespace

int slurm_spank_init(spank_t spank, int count, char* settings[]) try {
  const spank_context_t context = spank_context();
  // slurmstepd is sent the job's options, and complains of any that it does not know.
  if (context == S_CTX_ALLOCATOR || context == S_CTX_REMOTE) register_options(spank);
  // sbatch reads its script before it parses plugins' options, so this is the only chance to supply one.
  if (context == S_CTX_ALLOCATOR)
    state().submission = Submission::prepare_if_asked({settings, settings + count});
  return ESPANK_SUCCESS;
} catch (const std::exception& failure) {
  slurm_error("weft: %s", failure.what());
  return ESPANK_SUCCESS;
}

int slurm_spank_init_post_opt(spank_t spank, int /*count*/, char* /*settings*/[]) try {
  if (spank_context() != S_CTX_ALLOCATOR || !state().option_given) return ESPANK_SUCCESS;
  const std::optional<Submission>& submission = state().submission;
  if (!submission) exit_with(2, "weft: the form is sbatch --dag FILE, with no script and no --wrap\n");
  if (submission->status == weft::sbatch::kNothingToSubmit) exit_with(0, submission->messages);
  if (submission->status != 0) exit_with(submission->status, submission->messages);
  static_cast<void>(std::fputs(submission->messages.c_str(), stderr));
  for (const auto& [name, value] : submission->control_variables) {
    spank_job_control_setenv(spank, name.c_str(), value.c_str(), 1);
  }
  return ESPANK_SUCCESS;
} catch (const std::exception& failure) {
  slurm_error("weft: %s", failure.what());
  return ESPANK_ERROR;
}

int slurm_spank_exit(spank_t /*spank*/, int /*count*/, char* /*settings*/[]) try {
  // Slurm gives status 0 for a job whose batch host died.
  if (const std::optional<Submission>& submission = state().submission;
      submission && !submission->confirm()) {
    static_cast<void>(std::fflush(nullptr));
    std::_Exit(1);
  }
  return ESPANK_SUCCESS;
} catch (const std::exception& failure) {
  slurm_error("weft: %s", failure.what());
  return ESPANK_SUCCESS;
}
