#include "slurm/commands/step_variables.hpp"

#include <gmock/gmock.h>

namespace weft::slurm {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

TEST(StepVariables, AnOptionThatIsNotKnownYetIsWithheld) {
  EXPECT_THAT(without_srun_variables({"SLURM_NEW=1", "PATH=/bin", "SRUN_NEW=1"}),
              ElementsAre("env", "--unset=SLURM_NEW", "--unset=SRUN_NEW"));
}

TEST(StepVariables, SrunCanStillFindItsJob) {
  EXPECT_THAT(
      without_srun_variables({"SLURM_CONF=/c", "SLURM_CONF_SERVER=s", "SLURM_JWT=t", "SLURM_JOB_ID=1"}),
      ElementsAre("env"));
}

TEST(StepVariables, TheBatchHostsGpusGoNoFurther) {
  const std::vector<std::string> environment{"SLURM_JOB_GPUS=2", "CUDA_VISIBLE_DEVICES=0"};
  EXPECT_THAT(without_srun_variables(environment),
              ElementsAre("env", "--unset=SLURM_JOB_GPUS", "--unset=CUDA_VISIBLE_DEVICES"));
  EXPECT_THAT(srun_variables_for_tasks(environment), IsEmpty());
}

TEST(StepVariables, TheUsersOwnListOfGpusStaysWhereSlurmGrantsNone) {
  EXPECT_THAT(without_srun_variables({"CUDA_VISIBLE_DEVICES=1"}), ElementsAre("env"));
}

TEST(StepVariables, TasksGetOnlyABindingThatTheUserSet) {
  EXPECT_THAT(srun_variables_for_tasks({"SLURM_CPU_BIND=cores"}), ElementsAre("SLURM_CPU_BIND=cores"));
  EXPECT_THAT(srun_variables_for_tasks({"SLURM_CPU_BIND=mask_cpu:0x4", "SLURM_CPU_BIND_TYPE=mask_cpu:"}),
              IsEmpty());
}

}  // namespace
}  // namespace weft::slurm
