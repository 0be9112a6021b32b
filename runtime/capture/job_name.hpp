#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "runtime/capture/capture.pb.h"

namespace weft::capture {

using JobId = std::uint32_t;

/// Slurm's own ids are below 2^26. Those of captured jobs start here, and still fit an int.
inline constexpr JobId kLeastId = 1'200'000'000;

inline bool is_captured(JobId id) { return id >= kLeastId; }

/// A driver and its jobs get weft's own versions of these.
inline constexpr auto kCommands =
    std::to_array<std::string_view>({"sacct", "sbatch", "scancel", "scontrol", "sinfo", "squeue", "srun"});

/// Reads `12`, `12_3` or `12_*`.
std::optional<JobName> parse_job_name(std::string_view text);
std::string to_text(const JobName& name);

inline bool has_ended(const Progress& job) { return job.state() != PENDING && job.state() != RUNNING; }

}  // namespace weft::capture
