#include "slurm/commands/site_resources.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "formats/syntax/slurm_values.hpp"
#include "slurm/commands/commands.hpp"

namespace weft::slurm {

const Licence* find_licence(const std::string& name) {
  static const std::map<std::string, Licence> kLicences = [] {
    std::map<std::string, Licence> all;
    for (const std::string& line : split(ask({"scontrol", "--oneliner", "show", "licenses"}), '\n')) {
      std::map<std::string, std::string> fields = fields_of(line);
      if (!fields["LicenseName"].empty())
        all[fields["LicenseName"]] = {std::strtol(fields["Total"].c_str(), nullptr, 10),
                                      std::strtol(fields["Free"].c_str(), nullptr, 10)};
    }
    return all;
  }();
  const auto found = kLicences.find(name);
  return found == kLicences.end() ? nullptr : &found->second;
}

bool is_generic_resource(const std::string& name) {
  return std::ranges::count(split(setting("GresTypes"), ','), name.substr(0, name.find(':'))) > 0;
}

Supplies supplies_in(std::string_view gres) {
  Supplies supplies;
  for (const formats::Gres& one : formats::parse_gres_list(gres)) {
    if (one.name != "gpu") supplies[one.name].count += one.count;
    if (!one.type.empty()) supplies[one.full_name()].count += one.count;
  }
  return supplies;
}

void add_licences(const Workflow& workflow, Platform& platform) {
  Supplies licences;
  for (const Step& step : workflow.steps) {
    for (const ResourceNeed& need : step.rules().resources) {
      if (const Licence* const licence = is_generic_resource(need.name) ? nullptr : find_licence(need.name))
        licences[need.name] = {licence->total, true};
    }
  }
  for (Node& node : platform.nodes) {
    if (node.supplies) node.supplies->insert(licences.begin(), licences.end());
  }
}

}  // namespace weft::slurm
