#include "app/sites/site_choice.hpp"

#include "app/sites/local_site.hpp"
#include "app/sites/slurm_site.hpp"
#include "app/workflow/input_files.hpp"

namespace weft::app {

std::unique_ptr<AgentSite> choose_site(const RunConfig& config, const LocalAgents& local,
                                       Observer& observer) {
  const auto stated =
      config.platform_file.empty() ? std::nullopt : std::optional(load_nodes(config.platform_file, observer));
  if (auto allocation = local.agents || local.cores_each ? std::nullopt : slurm::Allocation::around_us())
    return std::make_unique<SlurmSite>(std::move(*allocation), stated, config.weft_program, observer);
  return std::make_unique<LocalSite>(local, stated, config.weft_program, observer);
}

}  // namespace weft::app
