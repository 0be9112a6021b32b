#pragma once

#include "cli/flags/flags.hpp"

// One file each; dispatch.cpp has the table. Each declares its flags, parses them, and gives the exit status.
namespace weft::cli {

inline constexpr int kSuccess = 0;
inline constexpr int kRunFailed = 1;
inline constexpr int kBadInput = 2;

int check_command(Flags& flags);
int plan_command(Flags& flags);
int simulate_command(Flags& flags);
int compare_command(Flags& flags);
int pareto_command(Flags& flags);
int convert_command(Flags& flags);
int graph_command(Flags& flags);
int probe_command(Flags& flags);
int run_command(Flags& flags);
int submit_command(Flags& flags);
int status_command(Flags& flags);
int report_command(Flags& flags);
int history_command(Flags& flags);
int logs_command(Flags& flags);
int cancel_command(Flags& flags);
int clean_command(Flags& flags);
int accept_command(Flags& flags);
int fetch_command(Flags& flags);
int cluster_command(Flags& flags);
int scale_command(Flags& flags);
int doctor_command(Flags& flags);

// Started by weft itself or by its plugin.
int agent_command(Flags& flags);
int task_command(Flags& flags);
int stand_in_command(Flags& flags);
int job_command(Flags& flags);
int remote_command(Flags& flags);
int rescue_command(Flags& flags);
int sbatch_prepare_command(Flags& flags);
int sbatch_settle_command(Flags& flags);

/// Where this node's $WEFT_LOCAL goes unless the run names a place, given Slurm's TmpFS.
std::string local_disk(const std::string& of_site);

}  // namespace weft::cli
