#include "runtime/capture/folder_state.hpp"

#include <gtest/gtest.h>

#include "base/os/files.hpp"
#include "weft/model/costs.hpp"

namespace weft::capture {
namespace {

TEST(FolderState, ALookThatRanOutOfTimeVouchesForNoFile) {
  const os::PrivateFolder folder(std::filesystem::temp_directory_path());
  os::replace_file(folder.path() / "result", "1");
  const Scope scope{folder.path()};
  EXPECT_TRUE(FolderState(scope, {folder.path()}, kNever).are_intact(0, kNever.count()));
  const FolderState cut_short(scope, {folder.path()}, Seconds{0});
  EXPECT_FALSE(cut_short.is_whole());
  EXPECT_FALSE(cut_short.are_intact(0, kNever.count()));
}

}  // namespace
}  // namespace weft::capture
