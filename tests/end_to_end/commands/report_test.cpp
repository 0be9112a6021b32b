#include "tests/support/sandbox.hpp"

namespace weft::test {
namespace {

class Report : public Sandbox {
 protected:
  void SetUp() override {
    write("flow.yaml", R"(
name: study
tasks:
  make: {foreach: {i: 1..3}, run: echo $i > $WEFT_LOCAL/$i, outputs: [$WEFT_LOCAL/$i], estimate: 1ms}
  "=sum, all": {run: '[ $WEFT_ATTEMPT = 2 ]; sleep 0.3', inputs: [$WEFT_LOCAL/*], retries: 1, retry_delay: 200ms, estimate: 1ms}
)");
    out("weft run flow.yaml --agents 2 --cores 2");
  }
};

TEST_F(Report, ThePartsOfThePredictionErrorAddUp) {
  const Json run = status();
  const Json& parts = run["prediction_error"]["parts"];
  double sum = 0;
  for (const Json& part : parts) sum += part.get<double>();
  EXPECT_NEAR(sum, run["makespan"].get<double>() - run["predicted_makespan"].get<double>(), 1e-6);
}

TEST_F(Report, ThePredictionErrorIsPutDownToItsCauses) {
  const Json run = status();
  const Json& parts = run["prediction_error"]["parts"];
  EXPECT_GE(parts["retries"], 0.2);
  EXPECT_GE(parts["task_estimates"], 0.15);
  EXPECT_EQ(run["prediction_error"]["critical_path"].back(), "=sum, all");
}

TEST_F(Report, EveryCoreSecondIsEitherUsedOrIdle) {
  const Json run = status();
  EXPECT_NEAR(run["core_seconds_used"].get<double>() + run["core_seconds_idle"].get<double>(),
              4 * run["makespan"].get<double>(), 1e-6);
}

TEST_F(Report, StatusPrintsThePartsOfThePredictionError) {
  EXPECT_THAT(out("weft status --explain"),
              AllOf(HasSubstr("  retries\n"), HasSubstr("Along the critical path")));
}

TEST_F(Report, APageGoesInTheRunsFolder) {
  const std::string path = out("weft report");
  EXPECT_EQ(path, out("ls weft-runs/*/report.html"));
}

TEST_F(Report, ItNeverOverwritesTheJournal) {
  EXPECT_THAT(sh("weft report -o weft-runs/*/journal").errors, HasSubstr("is the input"));
}

TEST_F(Report, AJsonFileNeedsAFormat) {
  EXPECT_THAT(sh("weft report -o x.json").errors, HasSubstr("--format perfetto"));
}

TEST_F(Report, CsvHasARowForEachAttempt) {
  EXPECT_EQ(out("weft report -o run.csv >&2; wc -l < run.csv"), "6");
  EXPECT_THAT(read("run.csv"), HasSubstr(",exit_status,1,"));
}

TEST_F(Report, CsvHasNoSpreadsheetFormula) {
  out("weft report -o run.csv");
  EXPECT_THAT(read("run.csv"), HasSubstr("\n\"'=sum, all\",succeeded,"));
}

TEST_F(Report, ATracesSlicesNeverOverlapOnAThread) {
  write("trace.json", out("weft report --format perfetto"));
  EXPECT_EQ(out(R"(jq '[.traceEvents[] | select(.ph == "X")] | [(map(select(.cat == "task")) | length),
      (group_by(.tid) | map(sort_by(.ts) | [.[:-1], .[1:]] | transpose | all(.[0].ts + .[0].dur <= .[1].ts)) | all)]' -c trace.json)"),
            "[5,true]");
}

TEST_F(Report, WfFormatReadsBackAsTheSameGraph) {
  out("weft report --format wfformat -o run.json");
  EXPECT_EQ(json("weft check run.json --json"), Json::parse(R"({"tasks": 4, "edges": 3})"));
}

TEST_F(Report, WfFormatHoldsWhatWasMeasured) {
  out("weft report --format wfformat -o run.json");
  const Json workflow = json("cat run.json")["workflow"];
  EXPECT_EQ(workflow["specification"]["files"][0], Json::parse(R"({"id": "local.1", "sizeInBytes": 2})"));
  EXPECT_EQ(workflow["execution"]["tasks"][3]["id"], "_sum__all..3");
  EXPECT_GE(workflow["execution"]["tasks"][3]["runtimeInSeconds"], 0.3);
}

TEST_F(Report, HistoryListsTheRunsOfAWorkflowOldestFirst) {
  write("other.yaml", "tasks: {t: {run: 'false'}}");
  out("weft run flow.yaml; ! weft run other.yaml");
  EXPECT_EQ(out("weft history --json | jq -r '.runs[] | .name + \":\" + .state' | xargs"),
            "study:succeeded study:succeeded other:failed");
  const Json runs = json("weft history flow.yaml --json")["runs"];
  ASSERT_EQ(runs.size(), 2);
  EXPECT_DOUBLE_EQ(runs[0]["error"].get<double>(),
                   (runs[0]["makespan"].get<double>() / runs[0]["predicted_makespan"].get<double>()) - 1);
  EXPECT_THAT(out("weft history study"),
              AllOf(HasSubstr("|>>>>>>>>>>"), HasSubstr("2 runs succeeded"), Not(HasSubstr("other"))));
}

}  // namespace
}  // namespace weft::test
