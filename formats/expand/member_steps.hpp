#pragma once

#include "formats/expand/build_context.hpp"

namespace weft::formats {

/// Where keys such as `cores` use variables, this makes a step for each set of values. It must come last, as
/// the new steps have no templates. Throws a FileError for a bad value.
void give_members_their_steps(const BuildContext& context);

}  // namespace weft::formats
