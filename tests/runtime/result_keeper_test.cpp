#include "runtime/results/recording/result_keeper.hpp"

#include <gtest/gtest.h>

#include "base/os/files.hpp"
#include "runtime/disk/real_disk.hpp"
#include "weft/formats/formats.hpp"

namespace weft::test {
namespace {

struct RecordFile : journal::Medium {
  void append(std::string_view bytes) override { unsynced += bytes.size(); }
  void sync() override { unsynced = 0; }

  std::size_t unsynced = 0;
};

/// Otherwise its earlier result would still count for outputs that a power cut leaves half written.
TEST(ResultKeeper, TheStartOfATaskThatHasSucceededBeforeIsSynced) {
  const os::PrivateFolder folder(std::filesystem::temp_directory_path());
  RealDisk disk(folder.path());
  Record record;
  const Resumption start(std::make_shared<Workflow>(parse_workflow(
                             "tasks: {t: {run: x, outputs: [$WEFT_LOCAL/x]}}", "flow.yaml", folder.path())),
                         {&disk, &record, folder.path(), ".weft"}, {"flow.yaml", 1, false});
  RecordFile file;
  ResultKeeper keeper(start, file, {"run"});
  const files::Observed nothing;

  keeper.begin_attempt(WholeTaskId{}, 1);
  keeper.end_attempt(WholeTaskId{}, Outcome::success, &nothing, {});
  keeper.on_ended(WholeTaskId{}, TaskState::succeeded);
  keeper.commit();
  EXPECT_GT(file.unsynced, 0);

  keeper.begin_attempt(WholeTaskId{}, 1);
  keeper.commit();
  EXPECT_EQ(file.unsynced, 0);
}

}  // namespace
}  // namespace weft::test
