#include <fmt/core.h>

#include "base/os/host.hpp"
#include "tests/site/at_site.hpp"
#include "tests/site/pipelines/drawn_pipeline.hpp"

namespace weft::test {
namespace {

using Pipelines = AtSite;

TEST_F(Pipelines, DrawnScriptsGiveWhatTheyGiveOnSlurm) {
  const auto count = static_cast<unsigned>(std::stoul(os::variable("WEFT_PIPELINES").value_or("200")));
  for (const char* node : {"node1", "node2", "node3"}) test_cluster({"quota", node, "100"});
  configure(
      {"SchedulerParameters=batch_sched_delay=0,sched_min_interval=0,sched_interval=2", "MinJobAge=3600"});
  for (unsigned seed = 1; seed <= count; ++seed) write(fmt::format("{}.sh", seed), draw_pipeline(seed));
  write("one.sh", "#!/bin/bash\nmkdir -p $1/$2; cd $1/$2; bash ../../$2.sh > said 2>&1; true\n");
  write("flow.yaml",
        fmt::format("tasks: {{p: {{foreach: {{i: 1..{}}}, driver: [one.sh, weft, $i]}}}}", count));
  out(fmt::format("seq {} | timeout 500 xargs -P 20 -n 1 bash one.sh slurm", count));
  out("timeout 400 weft status --watch $(sbatch --parsable -N 3 --exclusive --dag flow.yaml) > /dev/null; "
      "true");
  for (unsigned seed = 1; seed <= count; ++seed) {
    const std::string on_slurm = read(fmt::format("slurm/{}/said", seed));
    EXPECT_THAT(on_slurm, HasSubstr("j0 ")) << seed;
    EXPECT_EQ(read(fmt::format("weft/{}/said", seed)), on_slurm) << "seed " << seed;
  }
}

TEST_F(Pipelines, TheSecondRunIsPredictedAtThePromptAndRealJobsAreSlurms) {
  write("pipe.sh", R"sh(#!/bin/bash
#SBATCH --account=physics
a=$(sbatch --parsable -J fan -a 1-4 -d afterok:$OTHER --wrap 'cat other; sleep 2')
sbatch -W -N 2 -o ranks -d afterok:$a --wrap 'srun hostname'
squeue -h -j $OTHER -t all -o %T > seen; squeue -h -u $USER >> seen
sbatch -A other --wrap true 2>> seen; sbatch -p none --wrap true 2>> seen; true
)sh");
  const std::string other =
      "export OTHER=$(sbatch --parsable -o /dev/null --wrap 'sleep 4; echo made > other'); ";
  out(other + "weft status --watch $(sbatch --parsable --dag pipe.sh)");
  EXPECT_EQ(out("cat slurm-*_?.out | xargs; sort -u ranks | wc -l"), "made made made made\n2");
  EXPECT_THAT(read("seen"),
              ::testing::MatchesRegex("COMPLETED\nsbatch: error: .* cannot honour "
                                      "--account=other.*\n.*Invalid partition name specified\n"));
  EXPECT_THAT(sh("sbatch --test-only --dag pipe.sh").errors,
              AllOf(HasSubstr("7 tasks in jobs that come and go"), Not(HasSubstr("guess"))));
}

TEST_F(Pipelines, AfterALostCoordinatorTheScriptGoesOnAndNoJobRunsTwice) {
  write("pipe.sh", R"sh(#!/bin/bash
echo script >> starts
sbatch -W --wrap 'echo first >> ran'
sbatch -W --wrap 'touch waiting; until [ -e go ]; do sleep 0.2; done; echo second >> ran2'
sbatch -W --wrap 'echo third >> ran3'
)sh");
  out(R"(sbatch -N 1 --dag pipe.sh; await '[ -e waiting ]'; kill -KILL $(weft status --json | jq .pid)
         touch go; await '[ -e ran3 ]'; weft status --watch)");
  EXPECT_EQ(read("starts") + read("ran") + read("ran2") + read("ran3"), "script\nfirst\nsecond\nthird\n");
}

using PipelineLimits = AtSite;

TEST_F(PipelineLimits, AtATimeLimitTheJobsGoOnAndARunningScriptWaitsForAResume) {
  const std::string start = R"sh(#!/bin/bash
echo script >> ran
a=$(sbatch --parsable -J first --wrap 'echo first >> ran')
b=$(sbatch --parsable -J long -d afterok:$a --wrap '[ -e begun ] || { touch begun; sleep 100; }; echo long >> ran')
)sh";
  write("ends.sh", start + "sbatch -J last -d afterok:$b --wrap 'echo last >> ran'\n");
  write("waits.sh", start + "srun -J last -d afterok:$b true; sbatch -W --wrap 'echo last >> ran'\n");
  out(R"sh(mkdir ends waits; (cd ends; sbatch -t 1 --dag ../ends.sh --dag-run-dir run); (cd waits; sbatch -t 1 -N 1 -c 1 --dag ../waits.sh --dag-run-dir run)
      timeout 200 weft status --watch waits/run || true; timeout 200 weft status --watch ends/run)sh");
  EXPECT_EQ(read("ends/ran"), "script\nfirst\nlong\nlast\n");
  EXPECT_EQ(read("waits/ran"), "script\nfirst\nlong\n");
  EXPECT_THAT(out("weft status waits/run || true"), HasSubstr("its script was stopped before its end"));
  out("cd waits; sbatch -N 1 -c 1 --dag ../waits.sh --dag-run-dir run --dag-resume; weft status --watch run");
  EXPECT_EQ(read("waits/ran"), "script\nfirst\nlong\nscript\nlast\n");
}

/// Runs one pipeline by itself and through weft, side by side.
class WorkflowTools : public AtSite {
 protected:
  void expect_same_results(const std::string& command, const std::string& result) const {
    for (const char* node : {"node1", "node2", "node3"}) test_cluster({"quota", node, "100"});
    write("pipe.sh", "#!/bin/bash\nset -e\nexport HOME=$PWD\n" + command + '\n');
    write("a.txt", "pear\napple\n");
    write("b.txt", "fig\napple\n");
    out(R"sh(files=(*); mkdir slurm weft; cp "${files[@]}" slurm; cp "${files[@]}" weft
        (cd slurm; timeout 400 bash pipe.sh > log 2>&1 || tail -30 log; await '[ -e all.txt ]') >&2 &
        cd weft; timeout 400 weft status --watch $(sbatch --parsable --dag pipe.sh) >&2 || { weft logs pipe/script >&2; false; } && wait $!)sh");
    EXPECT_EQ(read("slurm/all.txt"), result);
    EXPECT_EQ(read("weft/all.txt"), result);
    EXPECT_GE(json("cd weft; weft status --json")["tasks"].size(), 5U);
  }

  void write_snakefile() const {
    write("Snakefile", R"(
localrules: all
rule all:
    input: "all.txt"
rule sort:
    input: "{name}.txt"
    output: "{name}.sorted"
    resources: mem_mb=400
    shell: "sort {input} > {output}"
rule merge:
    input: "a.sorted", "b.sorted"
    output: "all.txt"
    resources: mem_mb=400
    shell: "sort -mu {input} > {output}"
)");
  }

  static constexpr const char* kMerged = "apple\nfig\npear\n";
};

TEST_F(WorkflowTools, SnakemakeWithSlurm) {
  write_snakefile();
  expect_same_results("snakemake --slurm --jobs 4", kMerged);
}

TEST_F(WorkflowTools, SnakemakeWithCluster) {
  write_snakefile();
  expect_same_results("snakemake --cluster sbatch --jobs 4", kMerged);
}

TEST_F(WorkflowTools, SnakemakeThatSubmitsAllAtOnce) {
  write_snakefile();
  out("sed -i /localrules/d Snakefile");
  write(
      "submit",
      "#!/bin/bash\nafter=${*:1:$#-1}\nsbatch --parsable ${after:+-d afterok:${after// /:}} \"${@: -1}\"\n");
  expect_same_results("snakemake --cluster 'bash submit {dependencies}' --immediate-submit --notemp --jobs 4",
                      kMerged);
}

TEST_F(WorkflowTools, Makeflow) {
  write("Makeflow", R"(
a.sorted: a.txt
	sort a.txt > a.sorted
b.sorted: b.txt
	sort b.txt > b.sorted
all.txt: a.sorted b.sorted
	sort -mu a.sorted b.sorted > all.txt
)");
  expect_same_results("makeflow -T slurm Makeflow", kMerged);
}

using Toil = WorkflowTools;

TEST_F(Toil, RunsACwlWorkflow) {
  const std::string tool =
      R"({class: CommandLineTool, requirements: {ResourceRequirement: {ramMin: 500, tmpdirMin: 1, outdirMin: 1}}, outputs: {out: stdout}, )";
  write(
      "flow.cwl",
      R"(cwlVersion: v1.0
class: Workflow
inputs: {a: File, b: File}
outputs: {all: {type: File, outputSource: merge/out}}
steps:
  one: {in: {file: a}, out: [out], run: &sort )" +
          tool + R"(baseCommand: sort, inputs: {file: {type: File, inputBinding: {}}}}}
  two: {in: {file: b}, out: [out], run: *sort}
  merge: {in: {x: one/out, y: two/out}, out: [out], run: )" +
          tool +
          R"(baseCommand: [sort, -mu], stdout: all.txt, inputs: {x: {type: File, inputBinding: {}}, y: {type: File, inputBinding: {}}}}}
)");
  write("job.yml", "{a: {class: File, path: a.txt}, b: {class: File, path: b.txt}}");
  expect_same_results(
      "mkdir work; toil-cwl-runner --batchSystem slurm --statePollingWait 2 --disableCaching --defaultMemory "
      "500M "
      "--defaultDisk 10M --jobStore $PWD/store "
      "--workDir $PWD/work flow.cwl job.yml",
      kMerged);
}

}  // namespace
}  // namespace weft::test
