#include "runtime/attempt/attempt_ended.hpp"

#include <gmock/gmock.h>

#include "weft/base/input_error.hpp"

namespace weft::test {
namespace {

TEST(Outcomes, KeepTheNumbersThatJournalsStore) {
  std::vector<std::string_view> names;
  for (std::uint32_t number = 0; number < 17; ++number) {
    const std::optional<Outcome> outcome = outcome_numbered(number);
    names.push_back(outcome ? to_text(*outcome) : "none");
  }
  EXPECT_THAT(names, testing::ElementsAre("success", "exit_status", "signal", "timeout", "missing_output",
                                          "could_not_start", "stopped", "lost_node", "missing_input",
                                          "out_of_memory", "declined", "again", "out_of_turns", "has_read",
                                          "bad_workflow", "refused", "crowded_out"));
}

TEST(Outcomes, AnUnknownNumberIsNotTakenForAnotherOutcome) {
  for (const std::uint32_t number : {200U, 256U}) {
    AttemptEnded ended;
    ended.set_outcome(number);
    EXPECT_THROW(outcome_of(ended), InputError) << number;
  }
}

TEST(AttemptResult, CountsTheNodesTimesFromTimeZero) {
  AttemptEnded ended;
  ended.set_start(1);
  ended.set_end(2);
  const AttemptResult result = result_of(ended, Seconds(100), Seconds(7), Seconds(8));
  EXPECT_EQ(result.start, Seconds(101));
  EXPECT_EQ(result.end, Seconds(102));
}

TEST(AttemptResult, HasTheCoordinatorsTimesIfTheNodeNeverReported) {
  const AttemptResult result = result_of({}, Seconds(100), Seconds(7), Seconds(8));
  EXPECT_EQ(result.start, Seconds(7));
  EXPECT_EQ(result.end, Seconds(8));
}

}  // namespace
}  // namespace weft::test
