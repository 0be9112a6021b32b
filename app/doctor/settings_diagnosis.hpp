#pragma once

#include <optional>

#include "app/doctor/finding.hpp"

namespace weft::app {

/// Checks the settings of Slurm that change how weft behaves.
std::vector<Finding> diagnose_settings();

bool hides_node_data();

/// Gives a fault if this host lacks a folder of the controller's PluginDir.
std::optional<Finding> find_missing_plugin_folder(const std::string& plugin_dir);

/// Says how to mend a PluginDir that names a missing folder.
inline constexpr const char* kPluginDirMend =
    "make that folder on every host that has this slurm.conf, or take it out of PluginDir and copy "
    "job_submit_weft.so to Slurm's own plugin folder on the controller";

}  // namespace weft::app
