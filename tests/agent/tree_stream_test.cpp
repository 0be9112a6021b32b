#include "agent/transfer/tree_stream.hpp"

#include <gmock/gmock.h>
#include <sys/stat.h>

namespace weft::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

class Stream : public testing::Test {
 protected:
  Stream() { os::replace_file(source_, std::string(1'000'000, 'x')); }

  std::vector<wire::Chunk> chunks() const {
    agent::Packer packer(source_);
    std::vector<wire::Chunk> all;
    while (all.empty() || !all.back().is_last()) packer.fill(all.emplace_back());
    return all;
  }
  void unpack(const std::vector<wire::Chunk>& all) const {
    agent::Unpacker unpacker(folder_.path() / "draft", target_);
    for (const wire::Chunk& chunk : all) {
      EXPECT_FALSE(std::filesystem::exists(target_));
      unpacker.take(chunk);
    }
  }

  os::PrivateFolder folder_{std::filesystem::temp_directory_path()};
  os::Path source_ = folder_.path() / "source";
  os::Path target_ = folder_.path() / "target";
};

TEST_F(Stream, ALargeFileGoesInChunks) { EXPECT_EQ(chunks().size(), 4); }

TEST_F(Stream, AFileAppearsOnlyOnceItIsWhole) {
  unpack(chunks());
  EXPECT_EQ(os::read_file(target_), os::read_file(source_));
}

TEST_F(Stream, AChangedOrMissingChunkLeavesNoFile) {
  std::vector<wire::Chunk> changed = chunks();
  changed[2].mutable_entries(0)->mutable_data()->at(9) = 'y';
  std::vector<wire::Chunk> short_of_one = chunks();
  short_of_one.erase(short_of_one.begin() + 1);
  for (const auto& damaged : {changed, short_of_one}) {
    EXPECT_THAT([&] { unpack(damaged); }, ThrowsMessage<std::runtime_error>(HasSubstr("checksum")));
    EXPECT_EQ(std::ranges::distance(std::filesystem::directory_iterator(folder_.path())), 1);
  }
}

TEST_F(Stream, NoEntryCanLeadOutOfIt) {
  for (const char* name : {"../escaped", "link/escaped", "/escaped", "..", ""}) {
    wire::Chunk chunk;
    const auto add = [&](const std::string& entry_name, mode_t mode) {
      wire::Chunk::Entry& entry = *chunk.add_entries();
      entry.set_name(entry_name);
      entry.set_mode(mode);
      entry.set_data("..");
    };
    add("", S_IFDIR);
    add("link", S_IFLNK);
    add(name, S_IFREG);
    chunk.set_checksum(agent::checksum_after(0, chunk));
    EXPECT_THAT([&] { unpack({chunk}); }, ThrowsMessage<std::runtime_error>(HasSubstr("outside"))) << name;
  }
}

}  // namespace
}  // namespace weft::test
