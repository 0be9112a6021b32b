#include <array>
#include <thread>

#include <gmock/gmock.h>
#include <sys/socket.h>

#include "client/ssh/transfer.hpp"

namespace weft::test {
namespace {

namespace fs = std::filesystem;

class Sending : public ::testing::Test {
 protected:
  void put(const std::string& name, const std::string& text) const {
    fs::create_directories((from / name).parent_path());
    os::replace_file(from / name, text);
  }

  std::vector<client::WantedFile> wanted(const std::string& name) const {
    return client::wanted_in(to, {client::FileStamp::of(from / name, name)});
  }

  /// The receiver gets no more than `most` of the bytes that are sent.
  void carry(const std::vector<client::WantedFile>& files, std::size_t most = SIZE_MAX) const {
    std::array<int, 2> ends{};
    ASSERT_EQ(socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()), 0);
    const os::Fd near(ends[0]);
    std::jthread sender([&, far = os::Fd(ends[1])] {
      send_files(client::Channel(far.get()), files, [&](const std::string& name) { return from / name; });
    });
    const os::Fd wire = os::memory_file();
    os::write_all(wire.get(), os::read_up_to(near.get(), 1U << 22U, "socket").substr(0, most), "wire");
    lseek(wire.get(), 0, SEEK_SET);
    receive_files(client::Channel(wire.get()), files, to);
  }

  /// Returns the whole text of the file.
  std::string send_part_of_a_large_file() const {
    std::string text;
    for (int number = 0; text.size() < 1'000'000; ++number) text += std::to_string(number);
    put("a/-b 'c'", text);
    EXPECT_THROW(carry(wanted("a/-b 'c'"), 600'000), client::ChannelClosed);
    return text;
  }

  os::PrivateFolder folder{fs::temp_directory_path()};
  os::Path from = folder.path() / "from";
  os::Path to = folder.path() / "to";
};

TEST_F(Sending, ACutLeavesNoHalfFile) {
  send_part_of_a_large_file();
  EXPECT_FALSE(fs::exists(to / "a/-b 'c'"));
}

TEST_F(Sending, TheTryAfterACutGoesOnFromThere) {
  const std::string text = send_part_of_a_large_file();
  EXPECT_EQ(wanted("a/-b 'c'").at(0).offset, 1U << 19U);
  carry(wanted("a/-b 'c'"));
  EXPECT_TRUE(os::read_file(to / "a/-b 'c'") == text);
  EXPECT_EQ(std::distance(fs::directory_iterator(to / "a"), {}), 1);
  EXPECT_TRUE(wanted("a/-b 'c'").empty());
}

TEST_F(Sending, AFileThatChangesOnItsWayDoesNotArrive) {
  put("a", "old");
  const auto files = wanted("a");
  put("a", "newer");
  EXPECT_THROW(carry(files), client::Interruption);
  EXPECT_TRUE(fs::is_empty(to));
}

TEST_F(Sending, ANameThatLeavesTheFolderIsRefused) {
  for (const char* name : {"../a", "/etc/a", "a/../../b", ""})
    EXPECT_THROW(client::wanted_in(to, {{.name = name}}), std::runtime_error) << name;
}

}  // namespace
}  // namespace weft::test
