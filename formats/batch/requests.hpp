#pragma once

#include <vector>

#include "formats/batch/directives.hpp"
#include "weft/model/workflow/counted_resource.hpp"
#include "weft/model/workflow/job_shape.hpp"

namespace weft::formats {

/// What a script's directives ask of the cluster.
struct Requests {
  JobShape shape;
  std::vector<ResourceNeed> resources;
};

/// Throws a FileError for a bad value.
Requests read_requests(const Directives& directives);

}  // namespace weft::formats
