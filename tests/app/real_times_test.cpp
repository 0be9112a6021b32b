// Predicts the tasks of the Lotaru study (Bader, Lehmann, Thamsen, Leser and Kao), from the folder that
// WEFT_CORPUS names. docs/benchmarks.md has the method.

#include <algorithm>
#include <cmath>
#include <map>
#include <span>

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "app/learning/imported_run.hpp"
#include "formats/times/named_columns.hpp"
#include "planner/learning/learning.hpp"
#include "tests/support/parsing.hpp"
#include "weft/formats/formats.hpp"
#include "weft/simulator/prediction.hpp"

namespace weft::test {
namespace {

struct RealTask {
  double seconds;
  double cpu_seconds;
  double input_bytes;
};

/// The keys are the machine, and the series: train-1, train-2 or test.
using RealProgram = std::map<std::string, std::map<std::string, std::vector<RealTask>>>;

struct Accuracy {
  std::vector<double> errors;
  double within_range = 0;

  double median() {
    std::ranges::sort(errors);
    return (errors[(errors.size() - 1) / 2] + errors[errors.size() / 2]) / 2;
  }
  double coverage() const { return within_range / static_cast<double>(errors.size()); }
};

class RealTimes : public testing::Test {
 protected:
  void SetUp() override {
    const auto corpus = environment_variable("WEFT_CORPUS");
    if (!corpus) GTEST_SKIP() << "WEFT_CORPUS is not set";
    const std::filesystem::path folder = std::filesystem::path(*corpus) / "runtimes";
    const auto machines = formats::split_rows(read_input(folder / "machines.csv"), ',', "machines");
    for (const formats::DelimitedRow& row : std::span(machines).subspan(1)) {
      speeds_[row.cells[0]] = std::stod(row.cells[1]) / std::stod(machines[1].cells[1]);
      for (const auto& file : std::filesystem::directory_iterator(folder / row.cells[0]))
        read_pipeline(file.path(), row.cells[0]);
    }
  }

  void read_pipeline(const std::filesystem::path& file, const std::string& machine) {
    const auto rows = formats::split_rows(read_input(file), ',', file);
    const formats::NamedColumns columns(rows.front(), file);
    for (const formats::DelimitedRow& row : std::span(rows).subspan(1)) {
      const auto number = [&](const char* name) {
        return columns.value(row, name, parse_number).value_or(0);
      };
      const double seconds = number("Realtime") / 1000;
      if (seconds == 0) continue;
      const std::string program = fmt::format("{} {}", file.stem().native(), columns.text(row, "Task"));
      programs_[program][machine][std::string(columns.text(row, "Label"))].push_back(
          {seconds, seconds * number("%cpu") / 100, number("TaskInputSizeUncompressed")});
    }
  }

  PastRun history_of(const RealProgram& program, const std::string& machine,
                     const std::string& series) const {
    std::string sheet = "task,seconds,cpu_seconds,input_bytes,speed\n";
    for (const RealTask& task : program.at(machine).at(series))
      sheet += fmt::format("a,{},{},{:.0f},{}\n", task.seconds, task.cpu_seconds, task.input_bytes,
                           speeds_.at(machine));
    app::ImportedRun run(workflow_, std::nullopt);
    for (const formats::RecordedTime& time : formats::parse_recorded_times(sheet, "times.csv").times)
      run.add(time);
    return std::move(run).finish(true);
  }

  void judge(const std::vector<PastRun>& history, const RealProgram& program, const std::string& machine,
             Accuracy& accuracy) const {
    const Platform platform = platform_from(fmt::format("nodes: {{n: {{speed: {}}}}}", speeds_.at(machine)));
    for (const RealTask& task : program.at(machine).at("test")) {
      Workflow workflow = workflow_;
      workflow.files[FileId{0}].size = {std::llround(task.input_bytes)};
      learn_from(history, workflow);
      const Plan plan = predict(Costs(workflow, platform), {.algorithm = "heft"});
      accuracy.errors.push_back(std::abs(plan.makespan.count() - task.seconds) / task.seconds);
      const MakespanRange range = plan.range.value_or(MakespanRange{});
      accuracy.within_range +=
          range.low.count() <= task.seconds && task.seconds <= range.high.count() ? 1 : 0;
    }
  }

  Workflow workflow_ = workflow_from("tasks: {a: {run: x, inputs: [reads]}}");
  std::map<std::string, double> speeds_;
  std::map<std::string, RealProgram> programs_;
};

TEST_F(RealTimes, ASmallRunPredictsAFullOne) {
  std::map<std::string, Accuracy> cases;
  for (const auto& [name, program] : programs_) {
    for (const char* series : {"train-1", "train-2"}) {
      const PastRun local = history_of(program, "local", series);
      judge({local}, program, "local", cases["same machine"]);
      for (const auto& [machine, speed] : speeds_) {
        if (machine == "local") continue;
        const PastRun own = history_of(program, machine, series);
        judge({local}, program, machine, cases["other machines"]);
        judge({own}, program, machine, cases["own series"]);
        judge({own, local}, program, machine, cases["both series"]);
      }
    }
  }
  for (auto& [name, accuracy] : cases) {
    fmt::print("{}: {} tasks, median error {:.2f} %, {:.1f} % within their range\n", name,
               accuracy.errors.size(), 100 * accuracy.median(), 100 * accuracy.coverage());
    EXPECT_THAT(accuracy.coverage(), testing::AllOf(testing::Ge(0.75), testing::Le(0.85))) << name;
  }
  const auto percent_of = [&](const char* name) { return std::round(1000 * cases[name].median()) / 10; };
  EXPECT_LE(percent_of("same machine"), 6);
  EXPECT_LE(percent_of("other machines"), 14.5);
  EXPECT_LE(percent_of("own series"), 7);
  EXPECT_LE(percent_of("both series"), 7);
}

}  // namespace
}  // namespace weft::test
