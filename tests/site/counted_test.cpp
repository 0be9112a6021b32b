// These test what a job asks for besides cores and memory. Each node has two cores, node2 has two GPUs and
// node3 has one.

#include "tests/site/in_job.hpp"

namespace weft::test {
namespace {

class Counted : public InJob {
 protected:
  /// The site has one licence, local disk on node1, and two types of GPU.
  void SetUp() override {
    InJob::SetUp();
    admin(R"sh(cd $WEFT_TEST_CLUSTER/etc
      sed -i '/node2/s/Name=gpu/& Type=old/; /node3/s/Name=gpu/& Type=new/' gres.conf
      echo 'NodeName=node1 Name=nvme Count=100 Flags=CountOnly' >> gres.conf)sh");
    configure({"GresTypes=gpu,nvme", "Licenses=solver:1", "NodeName=node1 Gres=nvme:100",
               "NodeName=node2 Gres=gpu:old:2", "NodeName=node3 Gres=gpu:new:1",
               "SchedulerParameters=batch_sched_delay=0,sched_min_interval=0"});
    write("alone",
          "mkdir $1.busy; sleep 0.3; rmdir $1.busy; echo $SLURMD_NODENAME > $1.node\n"
          "squeue -h -j ${SLURM_JOB_ID} -o '%W %b' > $1.asked");
    write("licence.sh", "#!/bin/bash -e\n#SBATCH -L solver --mem=50\n. alone licence\n");
    write("disk.sh", "#!/bin/bash -e\n#SBATCH --gres=nvme:60 --mem=50\n. alone disk\n");
    write("gpu.sh", "#!/bin/bash -e\n#SBATCH --gres=gpu:new:1 --mem=50\n. alone gpu\n");
    write("wide.sh", "#!/bin/bash -e\n#SBATCH -n 4 --mem=50\nsrun printenv SLURMD_NODENAME > ranks\n");
  }

  void run_with(const std::string& tasks, const std::string& flags) const {
    write("flow.yaml", "tasks: {" + tasks + "}");
    run_job(kSubmit + flags);
  }

  std::string ranks_per_node() const {
    return out("await test -s ranks; sort ranks | uniq -c | awk '{ print $1 }' | xargs");
  }
};

TEST_F(Counted, OneAllocationAsksForThemAndSharesThemOut) {
  run_with("l: {script: licence.sh, foreach: {i: 1..2}}, d: {script: disk.sh, foreach: {i: 1..2}}", "");
  EXPECT_THAT(read("disk.asked"), AllOf(HasSubstr("solver:1"), HasSubstr("nvme:")));
  write("flow.yaml", "tasks: {d: {script: disk.sh}, g: {script: gpu.sh}}");
  EXPECT_THAT(sh(kSubmit).errors, HasSubstr("every node of one job must have nvme:60"));
  run_with("g: {script: gpu.sh}", "");
  EXPECT_EQ(read("gpu.node"), "node3\n");
  run_with("w: {script: wide.sh}", "");
  EXPECT_EQ(ranks_per_node(), "2 2");
}

TEST_F(Counted, EachTasksJobAsksForItsOwn) {
  run_with("l: {script: licence.sh}, d: {script: disk.sh}, g: {script: gpu.sh}, w: {script: wide.sh}",
           "--dag-mode=jobs");
  EXPECT_THAT(read("licence.asked"), HasSubstr("solver:1"));
  EXPECT_THAT(read("disk.asked"), HasSubstr("nvme:60"));
  EXPECT_THAT(read("gpu.asked"), HasSubstr("gpu:new:1"));
  EXPECT_EQ(ranks_per_node(), "2 2");
}

using QueuedScript = InJob;

TEST_F(QueuedScript, ItRunsAsItWasSubmitted) {
  write("job.sh", "#!/bin/bash\necho old > ran\n");
  write("flow.yaml", "tasks: {t: {script: job.sh}}");
  out(std::string("job=$(") + kSubmit +
      "--hold --parsable); sed -i s/old/new/ job.sh; scontrol release $job; weft status --watch $job");
  EXPECT_EQ(read("ran"), "old\n");
}

}  // namespace
}  // namespace weft::test
