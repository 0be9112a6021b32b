#include "formats/software/recipe_files.hpp"

#include <fstream>

#include <gmock/gmock.h>

#include "base/os/scratch_folder.hpp"

namespace weft::test {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;
using ::testing::Optional;

class RecipeFiles : public ::testing::Test {
 protected:
  void write(const std::string& name, std::string_view text) const {
    std::filesystem::create_directories((folder() / name).parent_path());
    std::ofstream(folder() / name) << text;
  }
  const std::filesystem::path& folder() const { return scratch_.path(); }

 private:
  os::ScratchFolder scratch_{std::filesystem::temp_directory_path()};
};

TEST_F(RecipeFiles, ADefinitionNamesWhatItCopiesFromTheHost) {
  write("a.def", R"(Bootstrap: localimage
From: base.sif
Stage: one
%files
  # a comment
  tool-{{ VERSION }}.tar /opt
  "my data" /data
  src/*.py
%arguments
  VERSION=1.2
%post
  make all
Bootstrap: docker
From: debian:12
%files from one
  /opt/tool /opt
%appfiles plot
	plot.R
)");
  EXPECT_THAT(formats::files_of_image(folder(), "a.def"),
              Optional(ElementsAre("base.sif", "tool-1.2.tar", "my data", "src/*.py", "plot.R")));
  EXPECT_EQ(formats::files_of_image(folder(), "absent.def"), std::nullopt);
}

TEST_F(RecipeFiles, OnlyALocalAddressNamesAFile) {
  EXPECT_THAT(formats::files_of_image(folder(), "docker://debian:12"), Optional(IsEmpty()));
  EXPECT_THAT(formats::files_of_image(folder(), "docker-archive:a.tar"), Optional(ElementsAre("a.tar")));
}

TEST_F(RecipeFiles, AnEnvironmentNamesPipsListsAndLocalPackages) {
  write("envs/a.yml", "dependencies: [pip, {pip: [numpy, -r pip/base.txt, -e ../mine, '../lib[all]']}]");
  write("envs/pip/base.txt",
        "# -r old.txt\n--constraint=pins.txt\r\n-r base.txt\nx.whl\nhttps://a.org/y.whl\n");
  EXPECT_THAT(formats::files_of_environment(folder(), "envs/a.yml"),
              Optional(ElementsAre("envs/pip/base.txt", "lib", "envs/pip/pins.txt", "envs/x.whl")));
}

}  // namespace
}  // namespace weft::test
