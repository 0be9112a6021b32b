#include <fmt/core.h>
#include <gmock/gmock.h>

#include "tests/support/parsing.hpp"
#include "weft/formats/yaml_writer.hpp"
#include "weft/model/network.hpp"

namespace weft::test {
namespace {

/// Lists the tasks' times and the edges' node-local bytes.
std::string outline_of(const Workflow& workflow) {
  std::string text;
  for (const TaskId task : workflow.tasks.ids()) {
    text += fmt::format("{} {}", workflow.tasks[task].name,
                        workflow.step_of(task).estimate.at_unit_speed.value_or(Seconds(-1)).count());
    for (const Edge& edge : workflow.graph.parents(task))
      text += fmt::format(" <{}:{}", workflow.tasks[edge.parent].name, edge.local.bytes);
    text += "; ";
  }
  return text;
}

std::string as_windows_saves(std::string_view ascii, bool utf16) {
  std::string saved = utf16 ? "\xFF\xFE" : "\xEF\xBB\xBF";
  for (const char letter : ascii) {
    for (const char written : letter == '\n' ? std::string("\r\n") : std::string(1, letter))
      saved.append(1, written).append(utf16 ? 1 : 0, '\0');
  }
  return saved;
}

TEST(OtherFormats, EachGivesTheSameDiamondHoweverItIsSaved) {
  const std::string diamond =
      "split 4; left 10.5 <split:1000; right 12 <split:2000; merge 1 <left:30 <right:40; ";
  for (const char* name : {"diamond.yaml", "diamond.xml", "diamond.dag", "diamond.dot", "diamond-1.2.json",
                           "diamond-1.5.json"}) {
    const std::string text = sample(name);
    const Workflow workflow = workflow_from(text);
    EXPECT_EQ(outline_of(workflow), diamond) << name;
    EXPECT_EQ(outline_of(workflow_from(as_windows_saves(text, false))), diamond) << name;
    EXPECT_EQ(outline_of(workflow_from(as_windows_saves(text, true))), diamond) << name;
    EXPECT_EQ(outline_of(workflow.is_trace ? workflow_from(to_yaml(workflow)) : workflow), diamond) << name;
  }
}

TEST(OtherFormats, WfFormatsNeedsAreReadInEitherUnit) {
  for (const char* name : {"diamond-1.2.json", "diamond-1.5.json"}) {
    EXPECT_EQ(workflow_from(to_yaml(workflow_from(sample(name)))).step_of(TaskId{3}).needs,
              (Resources{2, {3000}}))
        << name;
  }
}

TEST(OtherFormats, OnlyAFileWithOneOtherWriterMakesAnEdge) {
  EXPECT_EQ(outline_of(workflow_from("FILE f 5\nFILE g 9\nTASK a x 1\nTASK b x 1\nTASK c x 1\nEDGE b c\n"
                                     "OUTPUTS a f g\nOUTPUTS b f\nINPUTS c f\nINPUTS a g")),
            "a 1; b 1; c 1 <b:5; ");
}

TEST(OtherFormats, NegativeFiguresCountAsZeroWithOneWarning) {
  const Workflow workflow = workflow_from("FILE f -5\nTASK a x -1\nTASK b x 2\nOUTPUTS a f\nINPUTS b f");
  EXPECT_EQ(outline_of(workflow), "a 0; b 2 <a:0; ");
  EXPECT_THAT(workflow.warnings,
              ::testing::ElementsAre("flow.yaml: 1 negative run time and 2 negative sizes count as zero"));
}

TEST(OtherFormats, OddNamesStayTextThroughConversion) {
  const Workflow workflow =
      workflow_from(R"(digraph { "$HOME" -> "a: b" -> "<<" -> "*x" -> "no" -> "é #1" -> "[" })");
  EXPECT_EQ(outline_of(workflow_from(to_yaml(workflow))), outline_of(workflow));
  EXPECT_EQ(workflow.tasks[TaskId{5}].name, "é #1");
  const Workflow files = workflow_from(
      "FILE $x/* 1\nFILE _x__ 2\nFILE .. 4\nTASK a x 1\nTASK b x 1\nOUTPUTS a $x/* _x__ ..\nINPUTS b $x/* "
      "_x__ ..");
  EXPECT_EQ(outline_of(workflow_from(to_yaml(files))), "a 1; b 1 <a:7; ");
  const Workflow spaced = workflow_from("<adag><job id='&#xa0;a' name='&#xa0;'/></adag>");
  EXPECT_EQ(outline_of(workflow_from(to_yaml(spaced))), outline_of(spaced));
  EXPECT_THAT(error_from([] { to_yaml(workflow_from("<adag><job id='&#xd800;'/></adag>")); }),
              ::testing::HasSubstr("not UTF-8"));
}

TEST(OtherFormats, AMistakeIsGivenWithItsLine) {
  const std::string wf = "{\"schemaVersion\": \"1.4\", \"workflow\": {\"tasks\": [\n";
  const std::vector<std::pair<std::string, const char*>> cases{
      {"<adag>\n<job id='a'>\n</adag>", "3: not valid XML"},
      {"<adag>\n<job/></adag>", "2: <job> needs id="},
      {"<adag><job id='a'/>\n<job id='a'/></adag>", "2: task 'a' is repeated"},
      {"<adag><job id='one'/><child ref='one'>\n<parent ref='eno1'/></child></adag>",
       "2: unknown task 'eno1'"},
      {"<adag>\n<job id='a' runtime='1,5'/></adag>", "2: runtime: '1,5' is not a number"},
      {"<adag>\n<job id='a' runtime='1e300'/></adag>", "2: this run time is longer than the limit"},
      {"<html/>", "1: this XML is not a Pegasus DAX"},
      {"TASK a x 1\nTASK b 1", "2: write this line as"},
      {"TASK a x 1\nEGDE a a", "2: unknown keyword 'EGDE'; did you mean 'EDGE'?"},
      {"TASK a x 1\nINPUTS a f", "2: no FILE line"},
      {"FILE f 1\nTASK a x 1\nTASK b x 1\nEDGE a b\nOUTPUTS b f\nINPUTS a f",
       "2: dependency cycle: a -> b -> a"},
      {"JOB a", "1: write this line as: JOB name file"},
      {wf + "{\"name\": \"a\",}]}}", "2: not valid JSON"},
      {wf + "{\"runtime\": 1}]}}", "2: 'name' is missing"},
      {wf + "{\"name\": \"a\",\n\"runtime\": \"soon\"}]}}", "3: runtime: 'soon' is not a number"},
      {wf + std::string(100000, '['), "2: nested deeper than the limit"},
      {R"({"schemaVersion": "2.0"})", "1: weft reads WfFormat 1.0 to 1.5"},
      {"digraph {\na -> -> b\n}", "2: not valid DOT"},
      {"graph { a -- b }", "1: this graph has no directions"},
      {"digraph {\na\nb [size=big]\n}", "3: size: 'big' is not a number"},
      {"digraph {" + std::string(5000, '{'), "1: nested deeper than the limit"},
      {"digraph { a }\ndigraph { b }", "2: a second graph"},
      {"digraph {}", "1: no tasks"}};
  for (const auto& mistake : cases) {
    EXPECT_THAT(error_from([&] { workflow_from(mistake.first); }),
                ::testing::StartsWith(std::string("flow.yaml:") + mistake.second));
  }
}

TEST(OtherFormats, DotsGroupsCannotMultiplyPastTheLimitOrSpoilTheNextFile) {
  std::string group = "{";
  for (int node = 0; node < 5000; ++node) group += fmt::format(" n{}", node);
  EXPECT_THAT(error_from([&] { workflow_from("digraph {" + group + "} -> " + group + "}; left -> over }"); }),
              ::testing::HasSubstr("past the limit"));
  EXPECT_EQ(outline_of(workflow_from("digraph { a -> b }")), "a -1; b -1 <a:0; ");
}

TEST(OtherFormats, ASimGridRouteIsAsFastAsItsSlowestLinkWithAllItsLatencies) {
  const Platform read = platform_from(sample("grid.xml"));
  EXPECT_THAT(read.warnings, ::testing::ElementsAre(::testing::EndsWith("left out: island")));
  for (const Platform& platform : {read, platform_from(to_yaml(read))}) {
    std::string nodes;
    for (const Node& node : platform.nodes)
      nodes += fmt::format("{} {}x{}; ", node.name, node.capacity.cores, node.speed);
    EXPECT_EQ(nodes, "n1.site 4x2; n2.site 4x2; n7.site 4x2; solo 1x0.5; ");
    const Network network(platform);
    EXPECT_NEAR(network.wire(NodeId{0}, NodeId{2}).time_for({1, 125e6}).count(), 1.0011, 1e-12);
    EXPECT_NEAR(network.wire(NodeId{3}, NodeId{1}).time_for({1, 50e6}).count(), 1.01505, 1e-12);
  }
}

TEST(OtherFormats, ASimGridMistakeIsGivenWithItsLine) {
  const auto error_in = [](const std::string& zone) {
    return error_from([&] { platform_from("<platform><zone>\n" + zone + "</zone></platform>"); });
  };
  using ::testing::StartsWith;
  EXPECT_THAT(error_in("<host id='a' speed='1GHz'/>"), StartsWith("site.yaml:2: '1GHz' is not a quantity"));
  EXPECT_THAT(error_in("<host id='a' speed='2'/><route src='a' dst='b'/>"),
              StartsWith("site.yaml:2: unknown host or router 'b'"));
  EXPECT_THAT(error_in("<peer id='a'/>"), StartsWith("site.yaml:2: weft does not read <peer>"));
  EXPECT_THAT(error_in("<cluster id='c' radical='0-99999999' speed='2' bw='1'/>"),
              ::testing::HasSubstr("limit"));
}

}  // namespace
}  // namespace weft::test
