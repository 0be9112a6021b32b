#include "weft/tasks/bundle.hpp"

#include <gmock/gmock.h>

#include "base/os/files.hpp"
#include "tests/support/parsing.hpp"

namespace weft::test {
namespace {

class Bundling : public ::testing::Test {
 protected:
  Bundling() {
    put("flow.yaml", "tasks: {t: {run: x, outputs: [out/made]}}");
    for (const char* name : {"data/in", "out/made", ".git/config", ".env", ".other", "weft-runs/1/journal"})
      put(name, "");
  }

  void put(const std::string& name, const std::string& text) const {
    std::filesystem::create_directories((folder_.path() / name).parent_path());
    os::replace_file(folder_.path() / name, text);
  }

  os::PrivateFolder folder_{std::filesystem::temp_directory_path()};
  os::Path workflow_ = folder_.path() / "flow.yaml";
};

using ::testing::ElementsAre;
using ::testing::Key;

TEST_F(Bundling, AWorkflowTakesOnlyTheSourceFilesOfItsFolder) {
  EXPECT_THAT(client::bundle_workflow(workflow_).files, ElementsAre(Key("data/in"), Key("flow.yaml")));
}

TEST_F(Bundling, NamedFilesGoInPlaceOfTheFolder) {
  EXPECT_THAT(client::bundle_workflow(workflow_, {folder_.path() / "out"}).files,
              ElementsAre(Key("flow.yaml"), Key("out/made")));
}

TEST_F(Bundling, ANamedFileMustExist) {
  EXPECT_THAT(error_from([&] { client::bundle_workflow(workflow_, {folder_.path() / "lost"}); }),
              testing::HasSubstr("lost: there is no such file"));
}

TEST_F(Bundling, AHiddenFileGoesIfItIsAnInput) {
  put("flow.yaml", "tasks: {t: {run: x, inputs: [.env], outputs: [out/made]}}");
  EXPECT_THAT(client::bundle_workflow(workflow_).files,
              ElementsAre(Key(".env"), Key("data/in"), Key("flow.yaml")));
}

TEST_F(Bundling, AnOldOutputIsNoted) {
  EXPECT_THAT(client::bundle_workflow(workflow_).old_outputs, ElementsAre("out/made"));
}

}  // namespace
}  // namespace weft::test
