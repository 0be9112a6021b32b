// Each host of this cluster caches names, their absence and their sizes for 30 s.

#include "tests/site/at_site.hpp"

namespace weft::test {
namespace {

class Caching : public AtSite {
 protected:
  void SetUp() override {
    AtSite::SetUp();
    write("site.yaml", "nodes: {node1: {speed: 1}, node2: {speed: 4}, node3: {speed: 1}}");
  }

  void run(const std::string& flags = "") const {
    run_job("sbatch -N3 --dag flow.yaml --dag-platform site.yaml " + flags);
  }

  /// The second task reads on another node what the first writes.
  void write_chain(const std::string& text) const {
    write("flow.yaml", "tasks:\n  make: {run: 'echo " + text +
                           " > made/part', outputs: [made/part], constraint: fast}" + R"(
  use: {run: cat made/part > copy; echo use >> ran, inputs: [made/part], outputs: [copy], constraint: old}
)");
  }
};

TEST_F(Caching, TheSharedFolderHidesAnotherHostsFile) {
  out("test ! -e new");
  on_node("node1", "touch new");
  EXPECT_EQ(sh("test -e new").code, 1);
}

TEST_F(Caching, AnOutputThatARankOnAnotherNodeWroteIsFound) {
  write("flow.yaml", R"(
tasks:
  ranks:
    nodes: 2
    run: srun -n2 sh -c '[ $SLURM_NODEID = 0 ] || echo written > result'
    outputs: [result]
)");
  run();
  EXPECT_EQ(task("ranks")["outcome"], "success");
  EXPECT_EQ(read("result"), "written\n");
}

TEST_F(Caching, AWatcherSeesTheEndOfARun) {
  write("flow.yaml", "tasks: {t: {run: echo early; sleep 1; echo late}}");
  EXPECT_THAT(out("sbatch -Q -N1 --dag flow.yaml --dag-platform site.yaml; weft status --watch"),
              HasSubstr("succeeded"));
  EXPECT_THAT(out("weft logs t"), HasSubstr("late"));
}

TEST_F(Caching, AResumeReadsTheLongerFileThatAnotherNodeHasJustWritten) {
  write_chain("short");
  run();
  EXPECT_EQ(out("cat copy"), "short");
  write_chain("much-longer-than-before");
  run("--dag-resume");
  EXPECT_EQ(out("cat copy"), "much-longer-than-before");
  out("weft submit flow.yaml --resume");
  EXPECT_EQ(out("squeue -h -t PD"), "");
  EXPECT_EQ(read("ran"), "use\nuse\n");
}

TEST_F(Caching, TasksThatAreJobsSeeEachOthersFiles) {
  write_chain("data");
  run_job("sbatch --dag flow.yaml --dag-platform site.yaml --dag-mode jobs");
  EXPECT_EQ(read("copy"), "data\n");
}

}  // namespace
}  // namespace weft::test
