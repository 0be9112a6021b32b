#include "weft/model/local_path.hpp"

#include <gtest/gtest.h>

namespace weft::test {
namespace {

std::string on_disk(std::string_view path) {
  const std::optional<LocalPath> local = LocalPath::parse(path);
  return local ? local->in("/scratch") : "not local";
}

TEST(LocalPath, ResolvesInsideARealFolder) {
  EXPECT_EQ(on_disk("$WEFT_LOCAL/a/b"), "/scratch/a/b");
  EXPECT_EQ(on_disk("$WEFT_LOCAL"), "/scratch");
}

TEST(LocalPath, IsOnlyAPathThatStartsWithTheWholeVariable) {
  for (const std::string_view path : {"", "a/$WEFT_LOCAL/b", "$WEFT_LOCALE/a"})
    EXPECT_EQ(on_disk(path), "not local") << path;
}

TEST(LocalPath, IsWrittenAsAWorkflowWritesIt) { EXPECT_EQ(LocalPath("a/b").text(), "$WEFT_LOCAL/a/b"); }

}  // namespace
}  // namespace weft::test
