#pragma once

#include <unistd.h>

#include "weft/os/host.hpp"
#include "weft/testing/sandbox.hpp"

namespace weft::test {

/// A sandbox on the test cluster's head, with a flow.yaml that keeps all three nodes busy for a moment.
class OnCluster : public Sandbox {
 protected:
  void SetUp() override {
    ASSERT_TRUE(os::variable("WEFT_TEST_CLUSTER")) << "run these through tests/slurm/on-cluster";
    ASSERT_NE(getuid(), 0);
    write("flow.yaml",
          "tasks: {t: {foreach: {i: 1..21}, run: 'echo $WEFT_NODE on $HOSTNAME', estimate: 1s}}");
  }

  void TearDown() override {
    if (os::variable("WEFT_TEST_CLUSTER")) sh(R"sh(scancel --me; await '[ -z "$(squeue -h)" ]')sh");
  }

  /// Submits a job that stays in the queue, and gives these squeue fields of it.
  std::string held(const std::string& submit, const std::string& format) const {
    return out("squeue -h -j $(" + submit + " --parsable --hold) -o '" + format + "'");
  }

  /// Submits, and waits with less delay than sbatch --wait has. Gives the job's id.
  std::string run_job(const std::string& submit) const {
    return out("job=$(" + submit + " --parsable); weft status --watch $job >&2; echo $job");
  }
};

}  // namespace weft::test
