#pragma once

#include <unistd.h>

#include "base/os/host.hpp"
#include "tests/support/sandbox.hpp"

namespace weft::test {

/// A sandbox on the test cluster's head, with a flow.yaml that keeps all three nodes busy for a moment.
class OnCluster : public Sandbox {
 protected:
  void SetUp() override {
    ASSERT_TRUE(os::variable("WEFT_TEST_CLUSTER")) << "run these through tests/cluster/on-cluster";
    ASSERT_NE(getuid(), 0);
    write("flow.yaml",
          "tasks: {t: {foreach: {i: 1..21}, run: 'echo $WEFT_NODE on $HOSTNAME', estimate: 1s}}");
  }

  void TearDown() override {
    if (os::variable("WEFT_TEST_CLUSTER")) sh(R"sh(scancel --me; await '[ -z "$(squeue -h)" ]')sh");
  }

  /// Returns the flags for a platform on which node1 has this speed and the others have speed 1. They also
  /// turn history off, so that estimates are used as they are.
  std::string with_speeds(double first = 1) const {
    write("site.yaml", "nodes: {node1: {speed: " + std::to_string(first) + "}, \"node[2-3]\": {speed: 1}}");
    return " --dag-platform site.yaml --dag-history off";
  }

  /// Makes another job take the node for an hour.
  void occupy(const std::string& node) const {
    out("sbatch -J other -o /dev/null -t 60 -w " + node +
        R"sh( --wrap 'sleep 3600'; await '[ -z "$(squeue -h -t PD)" ]')sh");
  }

  /// Returns a shell command after which Slurm's commands use a copy of its settings, which any user can
  /// arrange. The sed script `edit` is applied to the copy of plugstack.conf.
  std::string with_own_settings(const std::string& edit = "") const {
    out(R"(mkdir -p etc; cp "$WEFT_TEST_CLUSTER"/etc/{slurm,plugstack}.conf etc
           sed -i "s|^PlugStackConfig=.*|PlugStackConfig=$PWD/etc/plugstack.conf|" etc/slurm.conf)");
    out("sed -i \"" + edit + "\" etc/plugstack.conf");
    return "export SLURM_CONF=$PWD/etc/slurm.conf; ";
  }

  /// Submits a job that stays in the queue, and returns these squeue fields of it.
  std::string held(const std::string& submit, const std::string& format) const {
    return out("squeue -h -j $(" + submit + " --parsable --hold) -o '" + format + "'");
  }

  /// Submits a job, waits for its run, and returns its id. It notices the end sooner than sbatch --wait.
  std::string run_job(const std::string& submit) const {
    return out("job=$(" + submit + " --parsable); weft status --watch $job >&2; echo $job");
  }
};

}  // namespace weft::test
