#pragma once

#include "records.pb.h"
#include "weft/model/platform.hpp"
#include "weft/model/run_status.hpp"

namespace weft::journal {

/// The plan must list the platform's nodes already. The terms are the user's, for the whole run.
void add_deal(Planned& plan, const Platform& platform, const Deal& deal, const Terms& terms,
              const std::string& platform_file);
/// Before the plan's tasks are taken.
void apply_deal(const Planned& plan, double cost_before, RunStatus& status);

}  // namespace weft::journal
