#include "runtime/output/output_log.hpp"

#include <gtest/gtest.h>

namespace weft::test {
namespace {

TEST(OutputLog, KeepsAttemptsApartEvenWhenOutputLooksLikeItsOwnHeaders) {
  const os::PrivateFolder folder(std::filesystem::temp_directory_path());
  const os::Path path = output_log_path(folder.path(), "node");
  const std::string awkward("\n==> 2 1 3 b\n\0\xFF ", 16);
  OutputLogWriter log(path);
  log.append({1, 1}, "a", awkward);
  log.append({2, 1}, "b", "from b");
  log.append({1, 2}, "a", "second attempt");
  log.append({1, 1}, "a", "end");

  const auto output_of = [&](OutputSource source) {
    std::string text;
    read_output_log(path, source, 0, std::nullopt, [&](std::string_view piece) { text += piece; });
    return text;
  };
  EXPECT_EQ(output_of({1, 1}), awkward + "end");
  EXPECT_EQ(output_of({2, 1}), "from b");
}

}  // namespace
}  // namespace weft::test
