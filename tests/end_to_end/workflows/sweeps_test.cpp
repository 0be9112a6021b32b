#include "tests/support/sandbox.hpp"

namespace weft::test {
namespace {

class Sweeps : public Sandbox {
 protected:
  /// Gives these fields of each task that `weft check` lists.
  std::string listed(const std::string& flow, const std::string& fields) const {
    write("flow.yaml", flow);
    return out("weft check --tasks flow.yaml | jq -c '[.task_list[] | " + fields + "]' | tr -d '\"'");
  }

  /// Gives the lines that the tasks add to `ran`, sorted.
  std::string run(const std::string& flow) const {
    write("flow.yaml", flow);
    return out(": > ran; weft run flow.yaml --cores 4 >&2; LC_ALL=C sort ran | xargs");
  }

  std::string refusal_of(const std::string& flow) const {
    write("flow.yaml", flow);
    return out("! weft check flow.yaml 2>&1");
  }
};

using Columns = Sweeps;
using BracedPaths = Sweeps;

TEST_F(Sweeps, AListOfMapsGivesOneMemberEach) {
  EXPECT_EQ(run("tasks: {t: {foreach: [{a: x, b: 1}, {b: 2, a: y}], run: echo $WEFT_TASK=$a$b >> ran}}"),
            "t.x=x1 t.y=y2");
}

TEST_F(Sweeps, AListOfMapsMayBeOneAxis) {
  EXPECT_EQ(
      run("tasks: {t: {foreach: {pair: [{a: x, b: 1}, {a: y, b: 2}], i: 1..2}, run: echo $a$b$i >> ran}}"),
      "x11 x12 y21 y22");
}

TEST_F(Sweeps, AMapThatLacksAVariableIsRefused) {
  EXPECT_THAT(refusal_of("tasks: {t: {foreach: [{a: x, b: 1}, {a: y}], run: x}}"), HasSubstr("lacks 'b'"));
}

TEST_F(Sweeps, DecimalsKeepTheirDotsUnlessNamesWouldClash) {
  EXPECT_EQ(listed("tasks: {t: {foreach: {x: [1, 1.5], y: [2]}, run: x}}", ".name"), "[t.1.2,t.1.5.2]");
  EXPECT_EQ(listed("tasks: {t: {foreach: {x: [1, 1.5], y: [5, 5.5]}, run: x}}", ".name"),
            "[t.1.5,t.1.5_5,t.1_5.5,t.1_5.5_5]");
}

TEST_F(Sweeps, AMemberOfADecimalGridWaitsForItsOwnPartner) {
  write("flow.yaml", R"(
tasks:
  a: {foreach: &grid {x: [1, 1.5], y: [5, 5.5]}, run: 'test $x/$y != 1.5/5'}
  b: {foreach: *grid, after: a.$x.$y, run: echo $x/$y >> ran}
)");
  EXPECT_EQ(out("! weft run flow.yaml >&2; LC_ALL=C sort ran | xargs"), "1.5/5.5 1/5 1/5.5");
}

TEST_F(Sweeps, TooMuchTextIsRefused) {
  EXPECT_THAT(
      refusal_of("tasks: {t: {foreach: {i: 1..100000, v: [" + std::string(20'000, 'v') + "]}, run: x}}"),
      HasSubstr("past the limit of 1 GiB"));
}

TEST_F(Columns, TheySetEachMembersNeeds) {
  write("s.csv", "id,c,m,t\na,2,1G,1m\nb,3,2G,2m\n");
  EXPECT_EQ(listed("tasks: {t: {foreach: {table: s.csv}, cores: $c, memory: $m, timeout: $t, run: echo $id}}",
                   "[.cores, .memory_bytes / 1073741824, .timeout]"),
            "[[2,1,60],[3,2,120]]");
}

TEST_F(Columns, AnEmptyCellLeavesTheDefault) {
  write("s.csv", "id,c\na,\nb,3\n");
  EXPECT_EQ(listed("defaults: {cores: 2}\ntasks: {t: {foreach: {table: s.csv}, cores: $c, run: echo $id}}",
                   ".cores"),
            "[2,3]");
}

TEST_F(Columns, AWrongCellIsNamedByRowAndColumn) {
  write("s.csv", "id,c\na,2\nb,many\n");
  EXPECT_THAT(refusal_of("tasks: {t: {foreach: {table: s.csv}, cores: $c, run: echo $id}}"),
              HasSubstr("s.csv:3, column c"));
}

TEST_F(Columns, TheyMayComeFromATableThatATaskWrites) {
  const std::string flow = R"(
tasks:
  make: {run: printf 'id\tc\na\t2\nb\t3\n' > s.tsv, outputs: [s.tsv]}
  t: {foreach: {table: s.tsv}, cores: $c, run: echo $id$WEFT_CORES >> ran}
)";
  EXPECT_EQ(run(flow), "a2 b3");
  EXPECT_EQ(run(flow), "a2 b3");
  EXPECT_EQ(rerun_after("true"), "");
}

TEST_F(Columns, TheyReachTheTasksOfASubWorkflow) {
  write("s.csv", "id,c\na,2\nb,3\n");
  write("part.yaml", "tasks: {u: {cores: $c, run: echo $id$WEFT_CORES >> ran}}");
  EXPECT_EQ(run("tasks: {t: {foreach: {table: s.csv}, workflow: part.yaml}}"), "a2 b3");
}

TEST_F(Columns, ASecondRunLearnsFromEveryMember) {
  write("s.csv", "id,c,e\na,1,1h\nb,2,2h\n");
  run("tasks: {t: {foreach: {table: s.csv}, cores: $c, estimate: $e, run: echo $id}}");
  EXPECT_LT(json("weft plan flow.yaml --platform <(echo 'nodes: {n: {cores: 4}}') --json")["makespan"], 3600);
}

TEST_F(Columns, AnEmptyCellIsNoInput) {
  write("s.csv", "id,r1,r2\na,one,two\nb,one,\n");
  out("touch one two");
  EXPECT_EQ(run("tasks: {t: {foreach: {table: s.csv}, inputs: [$r1, $r2], run: echo $id >> ran}}"), "a b");
}

TEST_F(Columns, AnEmptyCellMakesNoPathOfWhatIsAroundIt) {
  write("s.csv", "id,part\na,\n");
  EXPECT_EQ(run("tasks: {t: {foreach: {table: s.csv}, inputs: [$part*, data/$part.fq, $part/x], "
                "run: echo $id $(cat $WEFT_INPUTS) >> ran}}"),
            "a");
  for (const std::string output : {"$part.txt", "$part/$id.txt"}) {
    write("flow.yaml", "tasks: {t: {foreach: {table: s.csv}, outputs: [" + output + "], run: echo $id}}");
    EXPECT_THAT(sh("weft check flow.yaml").errors, HasSubstr("has no name for 't.a'"));
  }
}

TEST_F(Columns, AScriptsVariablesChooseTheSection) {
  write("s.csv", "[Data]\nid,x\na,1\n[Kits]\nkit,y\nk,2\n");
  write("job.sh", "#!/bin/bash\necho $kit >> ran\n");
  EXPECT_EQ(run("tasks: {t: {foreach: {table: s.csv}, script: job.sh}}"), "k");
}

TEST_F(Columns, AGlobThatEndsInASlashGivesOnlyFolders) {
  write("d/file", "");
  write("d/old/file", "");
  EXPECT_EQ(run(R"(
tasks:
  make: {run: sleep 0.2; mkdir d/new, outputs: d/new}
  t: {foreach: {f: {glob: "d/*/"}}, run: echo $f_name >> ran}
)"),
            "new old");
}

TEST_F(Columns, AMissingInputIsNamedWithItsSampleAndColumn) {
  write("s.csv", "id,r1\na,s.csv\nb,absent\n");
  write("flow.yaml", "tasks: {t: {foreach: {table: s.csv}, inputs: [$r1], run: echo $id}}");
  EXPECT_THAT(sh("weft run flow.yaml").errors, HasSubstr("($r1 of task 't.b')"));
}

TEST_F(Columns, TheTableKeySettlesDoubtfulRows) {
  write("s.csv", "[Mine]\nid,x\na,1\nb\nTotal,1\n[Data]\nid,x\nz,1\n");
  EXPECT_EQ(run("tasks: {t: {foreach: {table: {file: s.csv, section: Mine, skip: [Total], pad: true}}, run: "
                "echo $id$x >> ran}}"),
            "a1 b");
}

TEST_F(BracedPaths, TheyLinkAWriterToItsReader) {
  EXPECT_EQ(run(R"(
tasks:
  read: {run: cat r.2 >> ran, inputs: ["r.{2,3}"]}
  write: {run: 'echo x | tee r.{1..3}', outputs: ["r.{1..3}"]}
)"),
            "x");
}

TEST_F(BracedPaths, ALastDoubleStarReadsFoldersButNoFileBesideThem) {
  EXPECT_EQ(run(R"(
tasks:
  read: {run: cat r/*/f | tee r/all.txt >> ran, inputs: ["r/*/**"], outputs: [r/all.txt]}
  folder: {run: mkdir -p r/a; echo a > r/a/f, outputs: [r/a]}
  file: {run: echo b > r/b/f, outputs: [r/b/f]}
)"),
            "a b");
}

TEST_F(BracedPaths, EachOutputMustBeWritten) {
  write("flow.yaml", R"(tasks: {t: {run: touch r.a, outputs: ["r.{a,b}"]}})");
  EXPECT_THAT(sh("weft run flow.yaml").output, HasSubstr("missing output 'r.b'"));
}

TEST_F(BracedPaths, BracesInACellAreItsText) {
  write("s.csv", "id,f\na,\"x{1,2}\"\n");
  EXPECT_EQ(
      run(R"(tasks: {t: {foreach: {table: s.csv}, run: 'touch "$f"; echo $id >> ran', outputs: [$f]}})"),
      "a");
}

TEST_F(BracedPaths, AGlobLooksAtAnyDepth) {
  out("mkdir -p in/d/e; touch in/a.x in/d/e/b.y in/d/c.z");
  EXPECT_EQ(run(R"(tasks: {t: {foreach: {f: {glob: "in/**/*.{x,y}"}}, run: echo $f >> ran}})"),
            "in/a.x in/d/e/b.y");
}

}  // namespace
}  // namespace weft::test
