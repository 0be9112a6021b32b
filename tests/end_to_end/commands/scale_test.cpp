#include "tests/support/sandbox.hpp"

namespace weft::test {
namespace {

using Scale = Sandbox;

class SolverStudy : public Sandbox {
 protected:
  /// The solver fails if another copy of it is running.
  void SetUp() override {
    write("my solver", R"sh(#!/bin/bash
mkdir "$LOCK" || exit 9
printf '%s|' $WEFT_CORES $OMP_NUM_THREADS $SLURM_CPUS_PER_TASK $SLURM_NNODES "$(cat -- "$1")" "$2" > told
sleep 0.05; rmdir "$LOCK"
)sh");
    write("-in 'put'", "data");
    study_ = json(R"sh(chmod +x 'my solver'
        LOCK=$PWD/lock weft scale --cores 2,1 --repeat 2 -o study --json -- './my solver' "-in 'put'" '$HOME; *')sh");
  }

  Json study_;
};

TEST_F(SolverStudy, EachRunIsToldItsSizeInAFolderOfItsOwn) {
  EXPECT_EQ(out("cat study/sizes/1x{1-1,2-2}/told"), "1|1|1|1|data|$HOME; *|2|2|2|1|data|$HOME; *|");
}

TEST_F(SolverStudy, ItHasAPointForEachSize) {
  ASSERT_EQ(study_["points"].size(), 2);
  EXPECT_EQ(study_["points"][0]["speedup"], 1);
  EXPECT_EQ(study_["points"][1]["ideal_speedup"], 2);
  EXPECT_EQ(study_["points"][1]["runs"].size(), 2);
}

TEST_F(SolverStudy, ItCanBeReadAgainFromItsFolder) {
  EXPECT_EQ(json("weft scale --from study --json"), study_);
  EXPECT_EQ(out("weft scale --from study --csv | cut -d, -f1,2,6-8"),
            "nodes,cores,ideal_speedup,estimated,runs\n1,1,1,false,2\n1,2,2,false,2");
}

TEST_F(Scale, EachSizeGetsItsOwnCopyOfTheFilesThatTheCommandNames) {
  for (const char* name : {"mesh/a", "weft-in", "out"}) write(name, "old\n");
  out(R"sh(weft scale --cores 1,2 -o study -- sh -c 'cat $1/a ${2#if=} >> $3; echo $WEFT_CORES | tee -a $3 >> $1/log' - mesh if=weft-in out)sh");
  EXPECT_EQ(out("cat study/sizes/*/out out | xargs"), "old old old 1 old old old 2 old");
  EXPECT_EQ(out("cd study/sizes/1x1-1; cat mesh/log; ls | xargs"), "1\nmesh out weft-in weft-output.txt");
  EXPECT_EQ(out("find study/mesh -type f -perm /222"), "");
}

TEST_F(Scale, ASizeThatTimesOutIsEstimated) {
  EXPECT_THAT(out("weft scale --cores 1,2 --timeout 2s -- sh -c 'test $WEFT_CORES = 2 || sleep 60'"),
              testing::ContainsRegex("1 +1 +~2[.0-9]*s .* estimated: timed out"));
}

TEST_F(Scale, ASizeThatFailsIsAnError) {
  const os::Captured failed = sh("weft scale --cores 1,2 -- sh -c 'echo too wide; test $WEFT_CORES = 1'");
  EXPECT_EQ(failed.code, 1);
  EXPECT_THAT(failed.output, HasSubstr("estimated: failed: exit status 1"));
  EXPECT_THAT(failed.errors, HasSubstr("too wide"));
}

TEST_F(Scale, CompilesASourceWithTheUsersRecipe) {
  write(".config/weft/recipes/greet.yaml", "setup: export WHO=recipe\nexperiment: {cores: [1, 2]}");
  write("src/a b.c", "#include <stdio.h>\n#include <stdlib.h>\nint main() { puts(getenv(\"WHO\")); }");
  write("src/a.h", "");
  out("weft scale --recipe greet --source src/a.h --source 'src/a b.c' -o study");
  EXPECT_EQ(out("cat study/sizes/*/weft-output.txt"), "recipe\nrecipe");
}

TEST_F(Scale, AStudyThatCannotRunIsRefusedBeforeItMakesAFolder) {
  for (const auto& [flags, complaint] :
       std::map<std::string, std::string>{{"--cores 1,2", "name a command"},
                                          {"--cores 1,x -- true", "--cores: "},
                                          {"--nodes 1,2 -- true", "several nodes takes Slurm"},
                                          {"--recipe mip -- true", "there is no recipe 'mip'"},
                                          {"--input lost -- true", "lost: there is no such file"},
                                          {"--cores $(seq -s, 20) --repeat 100 -- true", "1000 runs at most"},
                                          {"--host=-oProxyCommand=x -- true", "is not a host"}}) {
    const os::Captured refusal = sh("weft scale " + flags);
    EXPECT_EQ(refusal.code, 2) << flags;
    EXPECT_THAT(refusal.errors, HasSubstr(complaint));
  }
  EXPECT_FALSE(exists("weft-studies"));
}

}  // namespace
}  // namespace weft::test
