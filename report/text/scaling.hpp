#pragma once

#include "weft/status/scaling.hpp"

namespace weft::report {

std::string scaling_text(const Scaling& scaling);
std::string scaling_csv(const Scaling& scaling);
std::string scaling_json(const Scaling& scaling);
std::string scaling_page(const Scaling& scaling);

}  // namespace weft::report
