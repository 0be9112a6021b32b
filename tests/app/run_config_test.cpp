#include <set>

#include <gmock/gmock.h>

#include "app/config/weft_arguments.hpp"
#include "base/text.hpp"
#include "cli/flags/run_flags.hpp"
#include "slurm/syntax/protocol.hpp"
#include "tests/support/parsing.hpp"
#include "weft/base/input_error.hpp"

namespace weft::test {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::StartsWith;
using ::testing::ThrowsMessage;

app::RunConfig config_from(const os::Arguments& words) {
  cli::Flags flags("weft run", "", words);
  cli::RunFlags typed;
  typed.declare(flags);
  flags.parse();
  return typed.config();
}

app::RunConfig config_from(const char* line) { return config_from(split(line, ' ')); }

auto fields_of(const app::RunConfig& config) {
  return std::tuple(config.search.algorithm, config.search.search_time, config.search.evaluations,
                    config.search.seed, config.objectives, config.saved_plan_file, config.platform_file,
                    config.uses_history, config.replans, config.mode, config.max_jobs, config.max_nodes,
                    config.gives_back, config.node_timeout, config.resume, config.replay_scale,
                    config.run_dir, config.local_dir, config.log_level, config.choices.targets,
                    config.choices.forced, config.choices.only, config.parameters);
}

/// Between them, these use every flag.
constexpr std::array kExamples{
    "--algorithm heft --evaluations 0 --seed 18446744073709551615 --platform /p.yaml --plan /plan.json "
    "--resume",
    "--search-time 0 --deadline 1h30m --max-cost 0.1 --min-reliability 0.999999 --no-resume --replay",
    "--search-time 7us --deadline none --max-cost none --min-reliability none --replay-scale 1e-9",
    "--mode jobs --max-jobs 100000 --give-back off --replan off --history off --node-timeout 1234.5678ms",
    "--run-dir /run --local-dir /scratch --log-level off --max-cost 1e15 --deadline 2-00:00:01",
    "--target a --target b* --force c --set x=1=2 --set y=",
    "--only a --mode elastic --max-nodes 1000"};

TEST(RunConfig, SurvivesTheRoundTripThroughFlags) {
  for (const char* line : kExamples) {
    const app::RunConfig config = config_from(line);
    EXPECT_EQ(fields_of(config_from(to_flags(config))), fields_of(config)) << line;
  }
}

TEST(RunConfig, PassesOnEveryOptionOfSbatch) {
  os::Arguments written;
  for (const char* line : kExamples)
    for (const std::string& word : to_flags(config_from(line)))
      written.push_back(word.substr(0, word.find('=')));
  for (const sbatch::DagOption& option : sbatch::kDagOptions) {
    // These name the workflow, start no job, or are passed on as --replay-scale and --set.
    if (std::set<std::string_view>{"dag", "dag-dry-run", "dag-replay", "dag-params"}.contains(option.name))
      continue;
    EXPECT_THAT(written, Contains("-" + std::string(option.name.substr(option.name.find('-')))));
  }
}

TEST(RunConfig, HasTheDefaultsOfTheCommandLine) {
  EXPECT_EQ(fields_of(config_from("")), fields_of(app::RunConfig{}));
  EXPECT_THAT(to_flags(app::RunConfig{}), ElementsAre());
}

TEST(RunConfig, IsPassedOnWithAbsolutePaths) {
  EXPECT_THAT(to_flags(config_from("--run-dir here")),
              ElementsAre("--run-dir", (std::filesystem::current_path() / "here").native()));
}

TEST(RunConfig, MeansTheSameFromSbatchsOptions) {
  cli::RunFlags typed;
  typed.take_from(
      sbatch::CommandLine(split("--dag f.yaml -N 2 --dag-deadline=2h --dag-mode jobs --dag-resume", ' ')));
  EXPECT_EQ(fields_of(typed.config()), fields_of(config_from("--deadline 2h --mode jobs --resume")));
}

TEST(RunConfig, NamesABadFlagAsItWasTyped) {
  cli::RunFlags typed;
  typed.take_from(sbatch::CommandLine(split("--dag f.yaml --dag-max-nodes 0", ' ')));
  EXPECT_THAT([&] { typed.config(); }, ThrowsMessage<InputError>(StartsWith("--dag-max-nodes")));
  EXPECT_THAT([] { config_from("--max-nodes 0"); }, ThrowsMessage<InputError>(StartsWith("--max-nodes")));
}

TEST(RunConfig, ChangesOnlyTheLimitsThatAreGiven) {
  const Objectives now =
      config_from("--deadline none --max-cost 5").objectives.applied_to({Seconds{60}, 9, 0.5});
  EXPECT_EQ(now.deadline, std::nullopt);
  EXPECT_EQ(now.max_cost, 5);
  EXPECT_EQ(now.min_reliability, 0.5);
}

TEST(RunConfig, NamesTheFlagWithABadValue) {
  const std::vector<std::pair<const char*, const char*>> cases{
      {"--node-timeout 25h", "--node-timeout: '25h' is not a time from 1s to 24h"},
      {"--max-jobs 0", "--max-jobs: '0' is not a number from 1 to 100000"},
      {"--history maybe", "--history: 'maybe' is neither on nor off"},
      {"--seed x", "--seed: 'x' is not a whole number from 0 up"},
      {"--resume --no-resume", "--resume and --no-resume exclude each other"}};
  for (const auto& bad : cases) EXPECT_EQ(error_from([&] { config_from(bad.first); }), bad.second);
}

}  // namespace
}  // namespace weft::test
