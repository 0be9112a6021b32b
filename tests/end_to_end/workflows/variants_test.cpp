#include "tests/support/sandbox.hpp"

namespace weft::test {
namespace {

/// The example of variant calling, with the real programs.
class Variants : public Sandbox {
 protected:
  void SetUp() override {
    if (sh("hash bwa samtools bcftools && test -f /usr/share/doc/bowtie2/examples/reads/reads_1.fq.gz")
            .code != 0)
      GTEST_SKIP() << "it needs bwa, samtools, bcftools and bowtie2-examples";
    out("cp '" WEFT_SOURCE "/contrib/examples/variants'/{flow.yaml,samples.csv,*.sh} .");
  }

  /// Runs the workflow, and returns the names of the tasks that ran, sorted.
  std::string run(const std::string& flags = "") const {
    out("weft run flow.yaml --agents 2 --cores 1 " + flags);
    const Json ended = status();
    std::string names;
    for (const Json& entry : ended["tasks"]) {
      if (entry["state"] == "succeeded" && !entry["up_to_date"].get<bool>())
        names += entry["name"].get<std::string>() + '\n';
    }
    write("ran", names);
    return out("LC_ALL=C sort ran | xargs");
  }

  /// Compares the results with those that serial.sh makes from nothing, with these variables.
  void expect_serial_results(const std::string& variables = "") const {
    out("mkdir serial; cp samples.csv *.sh serial; " + variables + " serial/serial.sh");
    EXPECT_EQ(sh("diff -r calls serial/calls; diff summary.tsv serial/summary.tsv").output, "");
    EXPECT_TRUE(exists("summary.tsv"));
  }
};

/// Its first run is over. Its samples are small, to be quick.
class VariantsWeek : public Variants {
 protected:
  void SetUp() override {
    Variants::SetUp();
    if (IsSkipped()) return;
    write("samples.csv", "sample,first,last\nada,1,300\nben,301,600\n");
    run();
  }
};

TEST_F(Variants, TheCallsEqualThoseOfASerialRun) {
  run();
  expect_serial_results();
  EXPECT_EQ(out("awk '$2 + 0 > 20 && $3 + 0 > 20 {print $1}' summary.tsv | xargs"), "ada ben cy");
}

TEST_F(Variants, ATargetRunsOnlyWhatItNeeds) {
  write("samples.csv", "sample,first,last\nada,1,300\nben,301,600\n");
  EXPECT_EQ(run("--target bam/ben.bam"), "align.ben extract.ben index");
  EXPECT_EQ(run(), "align.ada call extract.ada filter summary");
  expect_serial_results();
}

TEST_F(VariantsWeek, ANewSampleIsTheOnlyOneAligned) {
  out("echo abe,601,900 >> samples.csv");
  EXPECT_EQ(run(), "align.abe call extract.abe filter summary");
  expect_serial_results();
}

TEST_F(VariantsWeek, ADroppedSampleLeavesTheCalls) {
  out("sed -i /^ben/d samples.csv");
  EXPECT_EQ(run(), "call filter summary");
  EXPECT_EQ(out("bcftools query --list-samples calls/all.vcf"), "ada");
  expect_serial_results();
}

TEST_F(VariantsWeek, AParameterRerunsFromTheTaskThatUsesIt) {
  EXPECT_EQ(run("--set min_qual=100"), "filter summary");
  expect_serial_results("min_qual=100");
}

TEST_F(VariantsWeek, AnEditedScriptRerunsOnlyItsTask) {
  out("sed -i s/snps/substitutions/ summarize.sh");
  EXPECT_EQ(run(), "summary");
  expect_serial_results();
}

TEST_F(VariantsWeek, AMendedStepRunsWithoutThoseBeforeIt) {
  out("sed -i 's/-mv/-mv --oops/' flow.yaml");
  EXPECT_EQ(sh("LC_ALL=C weft run flow.yaml").code, 1);
  EXPECT_THAT(out("weft logs --failed 2>&1"), HasSubstr("unrecognized option '--oops'"));
  out("sed -i 's/ --oops//' flow.yaml");
  // It gives the same calls as before, so the tasks after it stay up to date.
  EXPECT_EQ(run(), "call");
  expect_serial_results();
}

}  // namespace
}  // namespace weft::test
