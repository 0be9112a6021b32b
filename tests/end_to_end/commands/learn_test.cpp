#include "tests/support/sandbox.hpp"

namespace weft::test {
namespace {

class Learn : public Sandbox {
 protected:
  Learn() {
    write("flow.yaml", "tasks: {sort_bam: {run: sort, inputs: [reads]}, sort: {run: other}}");
    write("one.yaml", "nodes: {n: {speed: 2, memory: 8G}}");
    write("reads", "");
  }

  double seconds_of(const std::string& name) const {
    const Json task = task_in(json("weft plan flow.yaml --platform one.yaml --json"), name);
    return task["end"].get<double>() - task["start"].get<double>();
  }
};

TEST_F(Learn, ASheetWithNoSpeedHoldsForTheUsualNode) {
  write("times.csv", "\xEF\xBB\xBFTask;Seconds\r\nsort_bam;90,5\r\nSORT_BAM;109,5\r\nsort;\r\nsorrt;3\r\n");
  const os::Captured learned = sh("weft learn flow.yaml times.csv");
  EXPECT_THAT(learned.output, HasSubstr("sort_bam  2      90.5s     100s    110s"));
  EXPECT_THAT(learned.errors, AllOf(HasSubstr("left out 1 task"), HasSubstr("did you mean 'sort'?")));
  EXPECT_NEAR(seconds_of("sort_bam"), 100, 0.01);
  EXPECT_NEAR(seconds_of("sort"), 0.5, 0.01);
}

TEST_F(Learn, TimeFollowsTheUncompressedSizeOfAnInput) {
  write("times.csv",
        "task,seconds,input_bytes,speed\nsort_bam,11,1MB,2\nsort_bam,21,2MB,2\nsort_bam,41,4MB,2\n");
  out("weft learn flow.yaml times.csv; seq -w 1 2000000 > reads");
  EXPECT_NEAR(seconds_of("sort_bam"), 161, 0.01);
  for (const char* packed : {"gzip -1 < reads > in/a.gz", "zstd -q < reads > in/a.zst",
                             "split -b 60000 --filter 'gzip -1' reads > in/a.bgz"}) {
    out(std::string("sed -i 's/\\[reads/[in/' flow.yaml; rm -rf in; mkdir in; ") + packed);
    EXPECT_NEAR(seconds_of("sort_bam"), 161, 32) << packed;
  }
  out("rm in/*; head -c 4000000 reads | tee in/plain.gz > in/plain.zst");
  EXPECT_NEAR(seconds_of("sort_bam"), 81, 0.01);
}

TEST_F(Learn, SacctGivesCompletedJobsAndTheMemoryOfTheirSteps) {
  write("jobs", R"(JobID|JobName|State|Elapsed|TotalCPU|MaxRSS|
7_1|sort_bam|COMPLETED|1-00:00:10|59:01.500||
7_1.batch|batch|COMPLETED|1-00:00:10|59:01.500|9437184K|
9|a|b|COMPLETED|00:00:02|00:00:00||
8|sort_bam|CANCELLED by 5|00:00:02|00:00:00||
8.0|sort|COMPLETED|00:00:02|00:00:00|0|
)");
  out("weft learn flow.yaml - < jobs");
  EXPECT_NEAR(seconds_of("sort_bam"), 86'410, 0.1);
  EXPECT_NEAR(seconds_of("sort"), 0.5, 0.01);
  write("one.yaml", "nodes: {small: {speed: 9, memory: 1G}, large: {memory: 16G}}");
  EXPECT_EQ(task_in(json("weft plan flow.yaml --platform one.yaml --json"), "sort_bam")["node"], "large");
}

TEST_F(Learn, SacctsColumnsMayBeAligned) {
  write("jobs", R"(JobID           JobName    Elapsed      State 
------------ ---------- ---------- ---------- 
12                 sort   00:02:00  COMPLETED 
12.batch          batch   00:02:00  COMPLETED 
)");
  out("weft learn flow.yaml jobs");
  EXPECT_NEAR(seconds_of("sort"), 120, 0.01);
}

TEST_F(Learn, ANextflowTraceNamesProcesses) {
  write("trace.txt",
        "task_id\tname\tstatus\trealtime\t%cpu\tpeak_rss\n"
        "1\tRNA:ALIGN:SORT_BAM (a (1))\tCOMPLETED\t1m 3s\t99.1%\t1.2 GB\n"
        "2\tRNA:ALIGN:SORT_BAM (b)\tFAILED\t5ms\t-\t-\n"
        "3\tSORT\tCACHED\t2500\t100\t0\n");
  out("weft learn flow.yaml trace.txt");
  EXPECT_NEAR(seconds_of("sort_bam"), 63, 0.01);
  EXPECT_NEAR(seconds_of("sort"), 2.5, 0.01);
}

TEST_F(Learn, ASnakemakeBenchmarkIsKnownByItsPath) {
  out(R"(mkdir -p marks/sort; mark() { printf 's\th:m:s\tmax_rss\tcpu_time\n%s\t0:00:00\tNA\t1\n' "$1" > "$2"; }
         mark 30 marks/s1.sort_bam.txt; mark 50 marks/sort_bam_s2.tsv; mark 7 marks/sort/s1.tsv
         weft learn flow.yaml marks/*.* marks/sort/*)");
  EXPECT_NEAR(seconds_of("sort_bam"), 40, 0.01);
  EXPECT_NEAR(seconds_of("sort"), 7, 0.01);
}

TEST_F(Learn, WfFormatNumbersItsTasks) {
  write("run.json", R"({"schemaVersion": "1.4", "workflow": {"tasks": [
    {"name": "sort_bam_ID0000012", "runtimeInSeconds": 44}, {"name": "NF.SORT_3", "runtimeInSeconds": 6}]}})");
  out("weft learn flow.yaml run.json");
  EXPECT_NEAR(seconds_of("sort_bam"), 44, 0.01);
  EXPECT_NEAR(seconds_of("sort"), 6, 0.01);
}

TEST_F(Learn, ARealRunReplacesTimesFromUnknownNodes) {
  write("flow.yaml", "tasks: {sort: {run: 'true'}}");
  out("printf 'task,seconds\\nsort,5000\\n' | weft learn flow.yaml -; weft run flow.yaml");
  EXPECT_LT(seconds_of("sort"), 100);
}

TEST_F(Learn, ASweepLearnsBeforeItsFilesExist) {
  write("flow.yaml", "tasks: {split: {run: x}, work: {after: split, foreach: {f: {glob: c/*}}, run: y $f}}");
  out("printf 'task,seconds\\nwork,100\\n' | weft learn flow.yaml -; mkdir c; touch c/1");
  EXPECT_NEAR(seconds_of("work.c/1"), 100, 0.01);
}

TEST_F(Learn, ManyCallsAddUpAndSurviveAnEdit) {
  write(
      "flow.yaml",
      "tasks: {a: {run: fit it $i, foreach: {i: 1..12}}, b: {run: fit it, foreach: {n: [1, 2]}, cores: $n}}");
  write("one.yaml", "nodes: {n: {cores: 2}}");
  out(R"(for i in {1..12}; do printf 'task,seconds\na.%s,%s0\n' $i $i | weft learn flow.yaml -; done
         printf 'task,seconds\nb.1,7\nb.2,900\n' | weft learn flow.yaml -; sed -i 's/fit it/fit it -v/g' flow.yaml)");
  EXPECT_NEAR(seconds_of("a.1"), 10, 0.01);
  EXPECT_NEAR(seconds_of("a.12"), 120, 0.01);
  EXPECT_NEAR(seconds_of("b.1"), 7, 0.01);
}

TEST_F(Learn, SmallFilesSayNothingOfALargeOneButTheInputsDoOfAnOutput) {
  write("flow.yaml",
        "tasks: {a: {run: x, inputs: [d/*], outputs: {mid.gz: 1MB}}, c: {run: y, inputs: [big.gz]}, e: {run: "
        "z, inputs: [mid.gz]}}");
  write("times.csv", "task,seconds,input_bytes\nc,1,1MB\nc,2,2MB\ne,1,1MB\ne,2,2MB\n");
  out(R"(mkdir d; yes | head -c 99999 | gzip > d/0.gz; for i in {1..200}; do cp d/0.gz d/$i.gz; done
         head -c 3000000 /dev/urandom | gzip > big.gz; weft learn flow.yaml times.csv)");
  EXPECT_NEAR(seconds_of("c"), 3, 0.1);
  EXPECT_NEAR(seconds_of("e"), 23.1 / 3.03, 0.3);
}

TEST_F(Learn, AMistakeInAnyFileAddsNothing) {
  write("good.csv", "task,seconds\nsort,50\n");
  for (const auto& [text, message] : {std::pair("task,seconds\nsort,soon\n", "bad:2: seconds: 'soon'"),
                                      {"task;seconds\nsort;1,250\n", "may mark thousands or decimals"},
                                      {"task,seconds\nsort,1,5\n", "more cells than the header"},
                                      {"task,seconds,speed\nsort,1,0\n", "bad:2: speed"},
                                      {"name,time\nsort,1\n", "there is no column 'task'"},
                                      {"JobID|JobName\n1|sort\n", "there is no column 'Elapsed'"},
                                      {"\n", "the file is empty"}}) {
    write("bad", text);
    const os::Captured refused = sh("weft learn flow.yaml good.csv bad");
    EXPECT_EQ(refused.code, 2) << text;
    EXPECT_THAT(refused.errors, HasSubstr(message));
  }
  EXPECT_NEAR(seconds_of("sort"), 0.5, 0.01);
}

}  // namespace
}  // namespace weft::test
