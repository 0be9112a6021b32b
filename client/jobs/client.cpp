#include "weft/client/client.hpp"

namespace weft::client {

Client::Client(Host host, Tasks::Observer on_change) : recipes_(std::move(host)) {
  tasks().follow_in_background(std::move(on_change));
}

Progress Client::submit_workflow(const std::filesystem::path& file,
                                 const std::vector<std::filesystem::path>& sent) {
  return tasks().submit(bundle_workflow(file, sent));
}

std::optional<Progress> Client::find(const std::string& name) {
  std::optional<Progress> latest;
  for (Progress& job : jobs()) {
    if (job.name == name) latest = std::move(job);
  }
  return latest;
}

}  // namespace weft::client
