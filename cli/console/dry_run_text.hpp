#pragma once

#include "app/run/dry_run.hpp"

namespace weft::cli {

std::string dry_run_text(const app::DryRun& dry);

}  // namespace weft::cli
