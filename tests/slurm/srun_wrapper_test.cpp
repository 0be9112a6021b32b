#include <gmock/gmock.h>

#include "base/text.hpp"
#include "slurm/commands/step_tools.hpp"

namespace weft::test {
namespace {

/// Gives the number of cores that the wrapper finds among srun's options.
std::string cores_found_in(const std::string& arguments) {
  const os::PrivateFolder tools(std::filesystem::temp_directory_path());
  std::filesystem::create_directory(tools.path() / "bin");
  os::replace_file(tools.path() / "nodes", "");
  os::replace_file(tools.path() / "bin/srun", slurm::srun_wrapper());
  os::replace_file(tools.path() / "srun", "#!/bin/sh\nprintf %s \"$WEFT_STEP_CORES\"\n");
  std::filesystem::permissions(tools.path() / "srun", std::filesystem::perms::owner_all);

  os::Arguments command{"env", "-u", "SLURM_CPUS_PER_TASK", "bash", tools.path() / "bin/srun"};
  std::ranges::copy(split(arguments, ' '), std::back_inserter(command));
  return os::capture(command).output;
}

TEST(SrunWrapper, ReadsPastOptionsWithAValue) {
  EXPECT_EQ(cores_found_in("-N 2 -r 1 --mpi none -c 3 solver"), "3");
}

TEST(SrunWrapper, ReadsPastOptionsWithoutAValue) {
  for (const std::string option : {"--label", "--no-kill", "--x11", "-v"})
    EXPECT_EQ(cores_found_in(option + " -c 3 solver"), "3") << option;
}

TEST(SrunWrapper, LeavesTheCommandsOwnOptionsAlone) { EXPECT_EQ(cores_found_in("--label solver -c 3"), ""); }

}  // namespace
}  // namespace weft::test
