#include "slurm/commands/site_files.hpp"

#include "base/os/host.hpp"
#include "slurm/commands/commands.hpp"

namespace weft::slurm {

os::Path site_folder() try {
  os::Path usual = sbatch::site_folder();
  if (sbatch::folder_of_slurm_conf() || std::filesystem::exists(usual / "slurm.conf") || !is_configured())
    return usual;
  const os::Path of_controller = os::Path(setting("SLURM_CONF")).parent_path();
  return std::filesystem::is_directory(of_controller) ? of_controller : usual;
} catch (const std::runtime_error&) {
  // Planning and local runs must work while the controller is down.
  return sbatch::site_folder();
}

sbatch::SitePolicy site_policy() {
  const os::Path file = site_folder() / "weft.conf";
  const auto carried = os::variable(kSitePolicyVariable);
  std::error_code unreadable;
  if (!carried || std::filesystem::exists(file, unreadable)) return sbatch::SitePolicy::read(file);
  return sbatch::SitePolicy::parse(*carried, kSitePolicyVariable);
}

}  // namespace weft::slurm
