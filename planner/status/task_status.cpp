#include "weft/status/task_status.hpp"

namespace weft {

Seconds TaskStatus::start() const {
  std::size_t first = attempt_count() - 1;
  while (first > 0 && attempt(first).iteration > 1) --first;
  return attempt(first).start;
}

}  // namespace weft
