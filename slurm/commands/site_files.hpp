#pragma once

#include "base/os/files.hpp"
#include "slurm/syntax/site_policy.hpp"

// The files that a site keeps for weft, as the program finds them. Unlike a plugin, it may ask Slurm.
namespace weft::slurm {

/// A job's script sets this to the site's settings, as a compute node may lack weft.conf.
inline constexpr const char* kSitePolicyVariable = "WEFT_SITE_SETTINGS";

/// Gives the folder of the site's own slurm.conf, wherever Slurm was built to keep it.
os::Path site_folder();

/// Reads weft.conf, or else the settings that came with the job.
sbatch::SitePolicy site_policy();

}  // namespace weft::slurm
