#pragma once

#include "cli/commands/exit_status.hpp"
#include "cli/flags/flags.hpp"

// Each subcommand parses its flags, calls the app library, prints the result and gives the exit status.
// dispatch.cpp has the table of them.
namespace weft::cli {

inline constexpr const char* kRunHelp =
    "A run folder or a Slurm job id; the latest run started from here if left out";

int check_command(Flags& flags);
int plan_command(Flags& flags);
int simulate_command(Flags& flags);
int compare_command(Flags& flags);
int pareto_command(Flags& flags);
int convert_command(Flags& flags);
int learn_command(Flags& flags);
int graph_command(Flags& flags);
int probe_command(Flags& flags);
int run_command(Flags& flags);
int submit_command(Flags& flags);
int status_command(Flags& flags);
int report_command(Flags& flags);
int history_command(Flags& flags);
int logs_command(Flags& flags);
int show_command(Flags& flags);
int shell_command(Flags& flags);
int retry_command(Flags& flags);
int init_command(Flags& flags);
int cancel_command(Flags& flags);
int clean_command(Flags& flags);
int accept_command(Flags& flags);
int fetch_command(Flags& flags);
int cluster_command(Flags& flags);
int scale_command(Flags& flags);
int doctor_command(Flags& flags);

// Only weft itself or its plugin starts these.
int agent_command(Flags& flags);
int further_job_command(Flags& flags);
int complete_command(Flags& flags);
int dag_job_command(Flags& flags);
int stand_in_command(Flags& flags);
int job_command(Flags& flags);
int remote_command(Flags& flags);
int rescue_command(Flags& flags);
int review_pin_command(Flags& flags);
int sbatch_prepare_command(Flags& flags);
int sbatch_confirm_command(Flags& flags);

}  // namespace weft::cli
