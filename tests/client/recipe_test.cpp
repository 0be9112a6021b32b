#include "weft/recipes/recipe.hpp"

#include <gmock/gmock.h>

#include "client/recipes/study_nodes.hpp"
#include "tests/support/parsing.hpp"

namespace weft::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

client::Recipe recipe_with(const std::map<std::string, std::string>& files, const client::Job& job) {
  return recipe_for(job, [&](const std::string& name) {
    return files.contains(name) ? std::optional<client::RecipeFile>({name + ".yaml", files.at(name)})
                                : std::nullopt;
  });
}

TEST(Recipes, TheMostSpecificSettingWins) {
  const std::map<std::string, std::string> files{
      {"default", "{partition: main, memory: 1G, sbatch: --account=lab, env: {A: 1}}"},
      {"solve",
       "{memory: 2G, env: {B: 2}, parallel: {cores: 8, memory: 4G}, experiment: {cores: '1, 2', repeat: "
       "3}}"}};
  const client::Recipe plain = recipe_with(files, {.command = {"bin/solve"}, .sbatch_flags = {"--qos=low"}});
  EXPECT_EQ(plain.task_keys.at("memory"), "2G");
  EXPECT_EQ(plain.partition, "main");
  EXPECT_EQ(plain.env.size(), 2);
  EXPECT_THAT(plain.sbatch_flags, ElementsAre("--account=lab", "--qos=low"));

  const client::Recipe wide = recipe_with(files, {.program = "solve", .nodes = {2}, .partition = "big"});
  EXPECT_EQ(wide.task_keys.at("memory"), "4G");
  EXPECT_EQ(wide.partition, "big");
  EXPECT_THAT(wide.cores, ElementsAre(8));

  const client::Recipe study = recipe_with(files, {.program = "solve", .kind = client::Kind::experiment});
  EXPECT_THAT(study.cores, ElementsAre(1, 2));
  EXPECT_EQ(study.repeat, 3);
  EXPECT_EQ(recipe_with(files, {.program = "other"}).task_keys.at("memory"), "1G");
}

TEST(Recipes, AMistakeIsLocatedEvenInASectionThatIsNotUsed) {
  const auto error_in = [](const std::string& text) {
    return error_from([&] { recipe_with({{"solve", text}}, {.program = "solve"}); });
  };
  EXPECT_THAT(error_in("cores: 1\nparallel:\n  memroy: 1G"),
              testing::AllOf(HasSubstr("solve.yaml:3"), HasSubstr("'memory'")));
  EXPECT_THAT(error_in("\ncores: 0"), HasSubstr("solve.yaml:2"));
  EXPECT_THAT(error_in("kind: paralel"), HasSubstr("'parallel'"));
  EXPECT_THAT(error_in("cores: [1, 2]"), HasSubstr("only an experiment"));
  EXPECT_EQ(error_in("# nothing yet\n"), "no error");
}

ClusterInfo one_fast_and_two_old_nodes() {
  ClusterInfo cluster{.partitions = {{.name = "main", .is_default = true}}};
  for (const auto& [name, speed] : {std::pair("n1", 2.0), {"n2", 1.0}, {"n3", 0.95}})
    cluster.nodes.push_back({.name = name,
                             .partitions = {"main"},
                             .state = "idle",
                             .is_usable = true,
                             .capacity = {6, kUnlimitedMemory},
                             .speed = speed});
  return cluster;
}

TEST(StudyNodes, AStudyOnOneNodeTakesAFastOneWhole) {
  const client::StudyNodes one = study_nodes_on(one_fast_and_two_old_nodes(), client::Recipe{});
  EXPECT_THAT(one.fitting, ElementsAre(Size{1, 1}, Size{1, 2}, Size{1, 4}, Size{1, 6}));
  EXPECT_THAT(one.sbatch_flags, ElementsAre("--exclusive", "--nodes=1", "--exclude=n[2-3]"));
}

TEST(StudyNodes, AStudyOnSeveralNodesKeepsToOneKind) {
  const client::StudyNodes two =
      study_nodes_on(one_fast_and_two_old_nodes(), client::Recipe{.nodes = {1, 2, 4}});
  EXPECT_THAT(two.sbatch_flags, ElementsAre("--exclusive", "--nodes=2", "--exclude=n1"));
  EXPECT_EQ(two.asked.size() - two.fitting.size(), 1);
  EXPECT_THAT(two.caveats, ElementsAre());
}

TEST(StudyNodes, AStudyThatNeedsUnequalNodesSaysSo) {
  EXPECT_THAT(study_nodes_on(one_fast_and_two_old_nodes(), client::Recipe{.nodes = {1, 3}}).caveats,
              ElementsAre(HasSubstr("could not keep to one kind")));
}

TEST(StudyNodes, AStudyOfWhichNoSizeFitsIsRefused) {
  EXPECT_THAT(error_from([] { study_nodes_on(one_fast_and_two_old_nodes(), client::Recipe{.cores = {8}}); }),
              HasSubstr("no size fits in partition main"));
}

}  // namespace
}  // namespace weft::test
