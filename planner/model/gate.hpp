// Whether a task runs, from how those before it ended. The engine, a resume and the checks all decide by
// this.
#pragma once

#include <cstdint>

#include "weft/model/states.hpp"

namespace weft {

/// The reasons for an edge, as bits.
using Ties = std::uint8_t;
namespace tie {
inline constexpr Ties kAfter = 1;
/// The child cannot do without the parent's success.
inline constexpr Ties kInput = 2;
/// The parent is one of several writers, of which the child needs any.
inline constexpr Ties kSomeInput = 4;
inline constexpr Ties kFailure = 8;
inline constexpr Ties kEnd = 16;
/// The parent belongs to the sub-workflow that the child closes.
inline constexpr Ties kPart = 32;
/// A task that recovers from the parent's failure is also the child's parent, and answers for it.
inline constexpr Ties kExcused = 64;
/// As for the task that read the child: its success says nothing, but any other end is the child's too.
inline constexpr Ties kHead = 128;
/// The child only waits, as for a file that it can do without.
inline constexpr Ties kNone = 0;
}  // namespace tie

inline bool has(unsigned bits, unsigned any) { return (bits & any) != 0; }

/// The ways in which some tasks have ended, as bits.
using Signs = std::uint8_t;
namespace sign {
inline constexpr Signs kSucceeded = 1;
inline constexpr Signs kFailed = 2;
inline constexpr Signs kBlocked = 4;
inline constexpr Signs kSkipped = 8;
/// It comes with kSkipped.
inline constexpr Signs kExcused = 16;
}  // namespace sign

/// How a task's parents have ended so far, by their ties.
struct Heard {
  Signs after = 0;
  Signs input = 0;
  Signs some_input = 0;
  Signs failure = 0;
  Signs end = 0;
  Signs part = 0;

  void add(Ties ties, Signs signs);
  void add(const Heard& more);
  bool operator==(const Heard&) const = default;
};

/// What a task that has ended tells its children. One that should have made up for a failure, and was
/// skipped, passes that failure on.
Signs signs_of(TaskState state, bool recovers, const Heard& heard);

struct Awaited {
  /// Some parent has yet to end, other than those that `join: any` or `wait` may leave behind.
  bool firm = false;
  bool loose = false;
};

/// `pending` while it is open; `running` if the task is to run; else the state in which it ends unstarted.
TaskState passage(const Heard& heard, bool takes_any, Awaited awaited = {});

}  // namespace weft
