#include "tests/support/sandbox.hpp"

namespace weft::test {
namespace {

using NamedPaths = Sandbox;

TEST_F(NamedPaths, ANameGivesAVariableAndAPatternOrListAnArray) {
  write("flow.yaml", R"(
tasks:
  a:
    inputs: {one: -dash, many: a b/*.txt}
    outputs: {pair: [o 1, o 2], braces: "p{1,2}"}
    run: printf '<%s>' "$one" "${many[@]}" "${pair[@]}" "${braces[@]}"; touch "${pair[@]}" "${braces[@]}"
)");
  for (const char* name : {"-dash", "a b/x y.txt", "a b/[q].txt", "a b/new\nline.txt"}) write(name, "");
  EXPECT_EQ(out("weft run flow.yaml > summary; weft logs a"),
            "<./-dash><a b/[q].txt><a b/new\nline.txt><a b/x y.txt><o 1><o 2><p1><p2>");
}

TEST_F(NamedPaths, ABatchScriptGetsTheArraysAndTheUsersStartFile) {
  write("flow.yaml", "tasks: {a: {script: job.sh, inputs: {parts: in/*}}}");
  write("job.sh", "#!/bin/bash\nprintf '<%s>' \"${parts[@]}\"; greet; bash -c 'echo ${#parts[@]}'\n");
  write("start", "greet() { printf hello; }");
  for (const char* name : {"in/a b", "in/c"}) write(name, "");
  EXPECT_EQ(out("BASH_ENV=$PWD/start weft run flow.yaml > summary; weft logs a"), "<in/a b><in/c>hello0");
}

TEST_F(NamedPaths, AMisspeltNameInABatchScriptIsRefused) {
  write("flow.yaml", "tasks: {a: {script: job.sh, outputs: {result: r.txt}}}");
  write("job.sh", "#!/bin/bash\ntouch \"$reslut\"\n");
  EXPECT_THAT(sh("weft check flow.yaml").errors, HasSubstr("did you mean 'result'"));
}

TEST_F(NamedPaths, TheyWorkFromAnotherFolderAndOnTheNode) {
  write("flow.yaml", R"(
tasks:
  make: {dir: work, inputs: {from: source}, outputs: {to: $WEFT_LOCAL/parts/1}, run: cp "$from" "$to"}
  use:
    inputs: {parts: $WEFT_LOCAL/parts/*}
    outputs: {to: result}
    when: test ${#parts[@]} = 1
    run: cat "${parts[@]}" > "$to"
)");
  EXPECT_EQ(out("echo text > source; weft run flow.yaml > summary; cat result"), "text");
}

TEST_F(NamedPaths, AnArrayMayHoldMoreThanACommandLineCan) {
  write("flow.yaml", R"(
tasks:
  count:
    inputs: {files: "many/*/*"}
    run: echo ${#files[@]} $(wc -l < $WEFT_INPUTS); printf '%s\0' "${files[@]}" | xargs -0 ls -d | wc -l
)");
  // Long names pass the limit of 2 MiB with few files.
  EXPECT_EQ(out(R"(long=$(printf 'a b%.0s' {1..80}); mkdir -p "many/$long"
                   (cd "many/$long"; seq -f "$long%g" 5000 | xargs -d '\n' touch)
                   weft run flow.yaml > summary; weft logs count)"),
            "5000 5000\n5000");
}

TEST_F(NamedPaths, AnArrayLeavesOutTheFilesOfADroppedSample) {
  write("flow.yaml", R"(
tasks:
  each: {foreach: {table: rows.csv}, outputs: {to: parts/$s}, run: echo $s > $to}
  all: {inputs: {parts: parts/*}, run: 'echo ${parts[@]} $(cat $WEFT_INPUTS) >> ran'}
)");
  EXPECT_EQ(rerun_after(R"(printf 's\nx\ny\n' > rows.csv)"), "parts/x parts/y parts/x parts/y");
  EXPECT_EQ(rerun_after("sed -i /y/d rows.csv"), "parts/x parts/x");
  EXPECT_EQ(rerun_after("true"), "");
  EXPECT_TRUE(exists("parts/y"));
  EXPECT_EQ(out("weft shell all -c 'echo ${parts[@]}'"), "parts/x");
}

TEST_F(NamedPaths, TwoFilesListThePathsOfEveryTask) {
  write("flow.yaml", R"(
tasks:
  a: {inputs: [in 1, "*.txt"], outputs: [out 1], run: cat $WEFT_INPUTS $WEFT_OUTPUTS | sort > "out 1"}
  b: {run: cat $WEFT_INPUTS $WEFT_OUTPUTS > none, after: a}
)");
  out("touch 'in 1' x.txt; weft run flow.yaml");
  EXPECT_EQ(read("out 1"), "in 1\nout 1\nx.txt\n");
  EXPECT_EQ(read("none"), "");
}

TEST_F(NamedPaths, TheListOfInputsIsTheSameInAResume) {
  write("flow.yaml", R"(
tasks:
  make: {foreach: {i: 1..9}, run: touch $i.part, outputs: [$i.part]}
  named: {foreach: {j: 1..9}, inputs: ["{1..9}.part"], run: wc -l < $WEFT_INPUTS > named$j, outputs: [named$j]}
  matched: {inputs: ["*.part"], run: wc -l < $WEFT_INPUTS > matched, outputs: [matched]}
)");
  for (int run = 0; run < 2; ++run)
    EXPECT_EQ(out("rm -f named1 matched; weft run flow.yaml --resume > summary; cat named1 matched"), "9\n9");
}

TEST_F(NamedPaths, SwappingTwoNamesRerunsTheTask) {
  write("flow.yaml", "tasks: {t: {inputs: {a: x, b: y}, run: echo $a$b >> ran}}");
  EXPECT_EQ(rerun_after("touch x y"), "xy");
  EXPECT_EQ(rerun_after("sed -i 's/a: x, b: y/b: x, a: y/' flow.yaml"), "yx");
  EXPECT_THAT(read("said"), HasSubstr("one of its named paths changed"));
}

TEST_F(NamedPaths, ANameThatIsTakenIsAMistake) {
  const auto mistake_in = [&](const std::string& keys) {
    write("flow.yaml", "tasks: {t: {run: 'true', " + keys + "}}");
    return sh("weft check flow.yaml").errors;
  };
  EXPECT_THAT(mistake_in("inputs: {PATH: x}"), HasSubstr("would replace a variable"));
  EXPECT_THAT(mistake_in("inputs: {a: x}, outputs: {a: y}"), HasSubstr("already names an input or output"));
  EXPECT_THAT(mistake_in("env: {a: x}, outputs: {a: y}"), HasSubstr("already a variable"));
}

}  // namespace
}  // namespace weft::test
