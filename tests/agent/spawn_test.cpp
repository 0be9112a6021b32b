#include <csignal>

#include <gmock/gmock.h>
#include <sys/wait.h>

#include "base/os/process.hpp"

namespace weft::os {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

TEST(Spawn, TheChildStartsInItsFolder) { EXPECT_EQ(capture({"pwd"}, {.folder = "/dev"}).output, "/dev\n"); }

TEST(Spawn, AMissingFolderIsAnError) {
  EXPECT_THAT([] { spawn({"true"}, {.folder = "/no/such/folder"}); },
              ThrowsMessage<std::system_error>(HasSubstr("cannot start true: No such file")));
}

TEST(Spawn, AFailedStartLeavesNoChild) {
  EXPECT_THROW(spawn({"/dev/null"}), std::system_error);
  EXPECT_EQ(waitpid(-1, nullptr, WNOHANG), -1);
}

TEST(Spawn, TheChildGetsASignalThatWeBlock) {
  sigset_t blocked;
  sigset_t before;
  sigemptyset(&blocked);
  sigaddset(&blocked, SIGUSR1);
  pthread_sigmask(SIG_BLOCK, &blocked, &before);
  EXPECT_EQ(capture({"sh", "-c", "kill -USR1 $$"}).code, 128 + SIGUSR1);
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
}

}  // namespace
}  // namespace weft::os
