#include "tests/support/sandbox.hpp"

namespace weft::test {
namespace {

using Exhaustion = Sandbox;

TEST_F(Exhaustion, AReaderThatFailsOnAFullLocalDiskCanBeResumed) {
  write("site.yaml", "nodes: {p: {features: p}, q: {features: q}}");
  write("flow.yaml", R"(
tasks:
  write: {constraint: p, run: head -c 3MB /dev/zero > $WEFT_LOCAL/f, outputs: [$WEFT_LOCAL/f]}
  read: {constraint: q, run: wc -c < $WEFT_LOCAL/f, inputs: [$WEFT_LOCAL/f]}
)");
  if (sh("mkdir disk; unshare -rm true").code != 0) GTEST_SKIP() << "it needs a mount namespace";
  EXPECT_THAT(sh("unshare -rm sh -c 'mount -t tmpfs -o size=4M small disk; weft run flow.yaml --platform "
                 "site.yaml --local-dir disk'")
                  .output,
              AllOf(HasSubstr("cannot bring '$WEFT_LOCAL/f'"), HasSubstr("No space left on device")));
  EXPECT_EQ(out("weft run flow.yaml --platform site.yaml --resume >&2; weft logs read"), "3000000");
}

TEST_F(Exhaustion, ARunFolderThatCouldNotBeMadeIsNotInTheWayOfTheNextTry) {
  write("flow.yaml", "tasks: {a: {run: 'true'}}");
  EXPECT_EQ(sh("trap '' XFSZ; ulimit -f 0; weft run flow.yaml --run-dir run").code, 2);
  out("weft run flow.yaml --run-dir run");
}

TEST_F(Exhaustion, StrangersWhoFloodEveryPortOfARunStallNothing) {
  write("flow.yaml", R"(
tasks:
  gate: {run: 'ulimit -Sn > limit; touch started; until [ -e go ]; do sleep 0.05; done'}
  write: {foreach: {i: 1..6}, after: gate, run: echo $i > $WEFT_LOCAL/$i, outputs: [$WEFT_LOCAL/$i]}
  read: {foreach: {i: 1..6}, run: cat $WEFT_LOCAL/*, inputs: [$WEFT_LOCAL/*]}
)");
  out(R"sh(ulimit -Sn hard; (ulimit -Sn 128; exec weft run flow.yaml --agents 2 --cores 1) & run=$!; await test -e started
    pids=$(weft status --json | jq -r '[.pid, .nodes[].pid] | join("|")')
    ss -Hltnp | grep -E "pid=($pids)," | grep -oP '127.0.0.1:\K\d+' > ports
    for port in $(cat ports); do
      head -c 1MB /dev/urandom > /dev/tcp/127.0.0.1/$port || true
      for _ in {1..150}; do exec {held}<> /dev/tcp/127.0.0.1/$port; printf '\xff\0\0\0\0\0\0\0\x01\x7f\x03' >&$held; done
    done
    touch go; wait $run)sh");
  EXPECT_EQ(out("wc -l < ports; cat limit"), "5\n128");
  EXPECT_EQ(status()["incidents"].size(), 0);
  EXPECT_GT(status()["transfers"], 0);
}

}  // namespace
}  // namespace weft::test
