// The head has a real sshd, and each node two cores. The sandbox stands for a laptop: it shares no state,
// recipes or environment with the login.

#include "tests/cluster/on_cluster.hpp"

namespace weft::test {
namespace {

class Remote : public OnCluster {
 protected:
  /// The host `flaky` is the head, behind a line that carries as many bytes as the files `up` and `down` say,
  /// and then stays dead until `offline` is removed.
  void SetUp() override {
    OnCluster::SetUp();
    hang_up();
    write(".line/carry", R"sh(cd "$(dirname "$0")"
test -e offline && exit 1
exec 3<>/dev/tcp/head/22
carry() { stdbuf -o0 head -c "$1"; if [ "$1" != 1G ]; then touch offline; fi; }
carry "$(cat up)" <&0 >&3 &
carry "$(cat down)" <&3 &
wait -n
pkill -P "$(jobs -p | paste -sd,)"
)sh");
    out(R"sh(rm -rf ~/weft-jobs ~/.config; echo 1G | tee .line/up > .line/down
             printf 'Host flaky\nHostName head\nProxyCommand bash %s/.line/carry\n' "$PWD" > ~/.ssh/config)sh");
  }

  void TearDown() override {
    hang_up();
    OnCluster::TearDown();
  }

  void hang_up() const {
    sh("for socket in /tmp/weft-ssh-$UID/*; do ssh -S $socket -O exit head || rm -f $socket; done");
  }
  void cut_after(const std::string& direction, const std::string& bytes) const {
    hang_up();
    out("echo " + bytes + " > .line/" + direction);
  }
  void mend_line() const { out("echo 1G | tee .line/up > .line/down; rm .line/offline"); }
  std::string jobs_of_runs() const {
    return out("scontrol -o show job | grep -c \"WorkDir=$(echo ~/weft-jobs/*/work) \"");
  }
};

TEST_F(Remote, AWorkflowMakesTheRoundTripWhateverItsFilesAreCalled) {
  write("-a 'b' \"c\" $d;", "in\n");
  write("flow.yaml", R"sh(
tasks:
  copy: {run: 'cat ./-a* | tee "./-out ''1'' ;x"', outputs: ["-out '1' ;x"]}
  slow: {after: copy, run: 'until test -e ~/weft-jobs/go; do sleep 0.1; done; echo > late', outputs: [late]}
)sh");
  EXPECT_THAT(out("weft submit --host head flow.yaml"), testing::MatchesRegex("Submitted batch job [0-9]+"));
  out("await 'weft fetch --json | grep -q partial_results'");
  EXPECT_EQ(read("-out '1' ;x"), "in\n");
  EXPECT_EQ(out("weft status --host head --json | jq -r .state; weft logs --host head copy"), "running\nin");
  out("touch ~/weft-jobs/go; weft fetch --watch; weft report --host head -o page.html");
  EXPECT_TRUE(exists("late"));
  EXPECT_THAT(read("page.html"), HasSubstr("\"slow\""));
  EXPECT_EQ(out("ls /tmp/weft-ssh-$UID | wc -l"), "1");
  EXPECT_EQ(out("weft fetch --remove >&2; ls ~/weft-jobs; weft fetch --list --json | jq -c .runs"), "go\n[]");
}

TEST_F(Remote, NothingIsRemovedThereUntilItIsFetchedOrDiscarded) {
  write("flow.yaml", "name: here\ntasks: {t: {run: 'true'}}");
  out("weft run flow.yaml");
  write("flow.yaml", "name: there\ntasks: {t: {run: 'echo > declared; echo > .other', outputs: [declared]}}");
  out("weft submit --host head --remote-dir weft-jobs/own flow.yaml");
  EXPECT_EQ(out("weft status --json | jq -r .name"), "there");
  EXPECT_THAT(sh("weft fetch --watch --remove").errors,
              HasSubstr("nothing was removed, as the run wrote 1 file"));
  EXPECT_EQ(out("weft fetch --also . --remove >&2; ls .other ~/weft-jobs/own/*/work 2>&- || true"), ".other");

  cut_after("up", "1M");
  EXPECT_EQ(sh("head -c 2M /dev/urandom > big; weft submit --host flaky flow.yaml").code, 1);
  mend_line();
  EXPECT_THAT(sh("weft fetch --remove").errors, HasSubstr("--discard drops it"));
  EXPECT_EQ(
      out("weft fetch --discard; squeue -h -t PD,R; ls ~/weft-jobs; weft fetch --list --json | jq -c .runs"),
      "own\n[]");
  EXPECT_EQ(out("weft submit --host head flow.yaml >&2; ls ~/weft-jobs"), "own");
}

TEST_F(Remote, AFetchKeepsAFileThatTheUserHasChanged) {
  write("flow.yaml", "tasks: {t: {run: echo theirs | tee changed > old, outputs: [changed, old]}}");
  out("echo old > old; touch -d yesterday old; weft submit --host head flow.yaml; echo mine > changed");
  EXPECT_THAT(out("weft fetch --watch"), HasSubstr("you have changed changed, so it was kept"));
  EXPECT_EQ(out("cat changed changed.* old .weft/replaced/*/old"), "mine\ntheirs\ntheirs\nold");
}

TEST_F(Remote, ACancelledRunCanBeResumed) {
  write("flow.yaml", "tasks: {a: {run: echo a >> log, outputs: [log]}, b: {after: a, run: sleep 600}}");
  out("job=$(weft submit --host head flow.yaml -- --parsable); await 'weft fetch -o got >&2; test -e "
      "got/log'; weft "
      "cancel --host head $job");
  EXPECT_EQ(out("weft fetch --watch --json | jq -r .state"), "cancelled");
  EXPECT_THAT(out("weft status"), HasSubstr("with --resume --host head"));
  EXPECT_EQ(out(R"(sed -i 's/sleep 600/"true"/' flow.yaml; weft submit --host head --resume flow.yaml >&2
                   weft fetch --watch --json | jq -r .state; cat got/log; ls log ~/weft-jobs/*/work/got 2>&- || true)"),
            "succeeded\na");
}

TEST_F(Remote, ATransferGoesOnAfterItsConnectionIsCut) {
  write("flow.yaml", "tasks: {t: {run: cat big big > bigger, inputs: [big], outputs: [bigger]}}");
  // A cut may lose all of ssh's window, which is 2 MB.
  cut_after("up", "6M");
  const os::Captured cut = sh("head -c 8M /dev/urandom > big; weft submit --host flaky flow.yaml");
  EXPECT_EQ(cut.code, 1);
  EXPECT_THAT(cut.errors, HasSubstr("is not known to have reached Slurm"));
  EXPECT_EQ(out("cd ~/weft-jobs/*/work; ls; find . -name '.weft-part-*' -size +1M | wc -l"), "1");
  mend_line();
  out("weft submit --host flaky flow.yaml; weft status --watch");

  cut_after("down", "6M");
  EXPECT_EQ(sh("weft fetch").code, 1);
  EXPECT_FALSE(exists("bigger"));
  EXPECT_EQ(out("find . -name '.weft-part-*' -size +2M | wc -l"), "1");
  mend_line();
  EXPECT_EQ(out("weft fetch >&2; cat big big | cmp - bigger; find . -name '.weft-part-*'"), "");
  EXPECT_EQ(jobs_of_runs(), "1");
}

TEST_F(Remote, AJobWhoseAnswerIsLostIsNotSubmittedAgain) {
  // Slurm takes the job, and then all of this user's processes on the way die.
  write(".bin/sbatch", R"sh(#!/bin/bash
PATH=${PATH#*:} sbatch "$@" || exit
[[ $* == *--test-only* ]] && exit
rm "$0"
kill -9 $PPID $(ps -o ppid= -p $PPID)
)sh");
  write("flow.yaml", "tasks: {t: {run: echo ran >> count, outputs: [count]}}");
  out(R"sh(printf '#!/bin/bash\nPATH=%s/.bin:$PATH exec weft "$@"\n' $PWD > .weft; chmod +x .weft .bin/sbatch
           weft submit --host head --remote-weft $PWD/.weft flow.yaml; weft fetch --watch)sh");
  EXPECT_FALSE(exists(".bin/sbatch"));
  EXPECT_EQ(read("count"), "ran\n");
  EXPECT_EQ(jobs_of_runs(), "1");
}

TEST_F(Remote, AutoDockRunsOnceThoughItsClientIsRestarted) {
  out(R"sh(cp /usr/share/autodock/Tests/{1pgp_ga_only.dpf,1pgp_rec.*map*,1pgp_lig.pdbqt,AD4.1_bound.dat} .
           sed s/1pgp_lig/lost/ 1pgp_ga_only.dpf > "a 'bad' one.dpf"
           ~/dock head screen *.dpf *.map* *.pdbqt *.dat & await '[ -n "$(squeue -h)" ]'; kill -9 $!)sh");
  const os::Captured again = sh("~/dock head screen *.dpf");
  EXPECT_EQ(again.code, 1);
  EXPECT_THAT(again.output,
              AllOf(testing::StartsWith("1pgp_ga_only.dlg\n"), HasSubstr("one failed: exit status")));
  EXPECT_THAT(read("1pgp_ga_only.dlg"), HasSubstr("Successful Completion"));
  EXPECT_EQ(out("weft fetch --list --json | jq -r '.runs[].state'"), "partial_failure");
  EXPECT_EQ(jobs_of_runs(), "1");
}

TEST_F(Remote, AnMpiProgramIsStudiedFromItsSourceOnNodesOfOneKind) {
  const Json study = json(R"sh(mkdir -p ~/.config/weft/recipes
      echo "env: {OMPI_MCA_btl: 'self,tcp', OMPI_MCA_pml: ob1, OMPI_MCA_mpi_yield_when_idle: 1}" > ~/.config/weft/recipes/default.yaml
      cp ~/examples/scaling/pi.c .
      weft scale --host head --nodes 1,2,4 --cores 2 --recipe mpi --source pi.c -o study --json -- ./program 20)sh");
  EXPECT_EQ(out("grep -h ranks study/sizes/*/weft-output.txt"),
            "3.141593 from 2 ranks\n3.141593 from 4 ranks");
  EXPECT_EQ(study["points"][1]["estimated"], false);
  EXPECT_EQ(study["points"][2]["estimated"], true);
  EXPECT_EQ(out("weft status --json | jq -c '[.nodes[].name] | sort'"), R"(["node2","node3"])");
  // Slurm describes the two nodes alike, but one has half the other's quota.
  EXPECT_THAT(study["caveats"].dump(),
              testing::ContainsRegex("nodes were unequal|could not keep to one kind"));
}

TEST_F(Remote, AStudyRunsUnderSlurmWithoutSsh) {
  out("weft scale --cores 1,2 -o study -- sh -c 'echo $SLURM_CPUS_PER_TASK $OMP_NUM_THREADS "
      "$SLURMD_NODENAME'");
  EXPECT_THAT(out("cat study/sizes/*/weft-output.txt"), testing::ContainsRegex("^1 1 node.\n2 2 node.$"));
}

TEST_F(Remote, TheClusterIsDescribed) {
  occupy("node2");
  EXPECT_EQ(out("weft cluster --host head --json | jq -c '.default_partition, [.nodes[] | [.name, .state, "
                ".free_cores]]'"),
            "\"main\"\n"
            R"([["node1","idle",2],["node2","mix",1],["node3","idle",2]])");
}

TEST_F(Remote, ARefusedSubmissionLeavesOnlyAMessage) {
  out(R"sh(printf '#!/bin/sh\necho Welcome; echo "weft remote speaks 99 (version 9.0)"; cat\n' > .newer; chmod +x .newer
           echo 'tasks: {t: {run: x, after: lost}}' > bad.yaml
           echo 'tasks: {t: {run: x, outputs: [../o]}}' > outside.yaml)sh");
  for (const auto& [flags, complaint] : std::map<std::string, std::string>{
           {"--host head --remote-weft /no/weft flow.yaml", "cannot start weft on head"},
           {"--host head --remote-weft $PWD/.newer flow.yaml", "it speaks protocol 99"},
           {"--host nobody@head flow.yaml", "cannot log in to nobody@head"},
           {"--host head outside.yaml", "outside.yaml:1: '../o' lies outside"},
           {"--host head bad.yaml", "bad.yaml:1"}}) {
    const os::Captured refusal = sh("weft submit " + flags);
    EXPECT_NE(refusal.code, 0) << flags;
    EXPECT_THAT(refusal.errors, HasSubstr(complaint));
  }
  EXPECT_EQ(out("ls ~/weft-jobs; weft fetch --list --json | jq -c .runs"), "[]");
}

}  // namespace
}  // namespace weft::test
