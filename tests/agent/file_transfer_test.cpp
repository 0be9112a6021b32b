#include "agent/transfer/file_transfer.hpp"

#include <gmock/gmock.h>

namespace weft::test {
namespace {

using testing::HasSubstr;

class FileTransfers : public testing::Test {
 protected:
  void ask_for(const std::string& path, std::uint32_t node, const wire::Endpoint& endpoint) {
    wire::Fetch order;
    order.set_path(path);
    order.set_source(node);
    *order.mutable_source_endpoint() = endpoint;
    reader_.fetch(order);
  }
  wire::FetchEnded next_result() {
    wire::wait_for_input({}, std::array{reader_.descriptor()}, wire::Timeout{60});
    return reader_.take_results().at(0);
  }
  std::string error_in_fetching(const std::string& path) {
    ask_for(path, 0, holder_.endpoint());
    return next_result().error();
  }

  os::PrivateFolder here_{std::filesystem::temp_directory_path()};
  os::PrivateFolder there_{here_.path()};
  wire::Transport transport_{wire::RunKey::generate()};
  wire::Transport other_run_{wire::RunKey::generate()};
  /// It has the key of another run.
  wire::Listener unreachable_{other_run_, wire::on_loopback()};
  agent::FileTransfer holder_{transport_, wire::on_loopback(), {there_.path(), there_.path()}, {}};
  agent::FileTransfer reader_{
      transport_, wire::on_loopback(), {here_.path(), here_.path()}, {std::chrono::hours(1)}};
};

TEST_F(FileTransfers, OnlyADeclaredFileIsServedEvenToAHolderOfTheKey) {
  for (const os::Path& file :
       {there_.path() / "declared", there_.path() / "private", here_.path() / "outside"})
    os::replace_file(file, "x");
  holder_.offer("$WEFT_LOCAL/declared");
  holder_.offer(here_.path() / "outside");
  for (const std::string& path : std::vector<std::string>{"$WEFT_LOCAL/private", "$WEFT_LOCAL",
                                                          "$WEFT_LOCAL/../outside", here_.path() / "outside"})
    EXPECT_THAT(error_in_fetching(path), HasSubstr("no file of this run")) << path;
  EXPECT_EQ(error_in_fetching("$WEFT_LOCAL/declared"), "");
}

TEST_F(FileTransfers, ASourceThatCannotBeReachedHoldsUpNoOther) {
  ask_for("$WEFT_LOCAL/lost", 1, unreachable_.endpoint());
  os::replace_file(there_.path() / "f", "x");
  holder_.offer("$WEFT_LOCAL/f");
  EXPECT_EQ(error_in_fetching("$WEFT_LOCAL/f"), "");
}

TEST_F(FileTransfers, AFetchFromAnAbandonedSourceFails) {
  ask_for("$WEFT_LOCAL/lost", 1, unreachable_.endpoint());
  reader_.abandon(1);
  EXPECT_EQ(next_result().error(), "it is lost");
}

}  // namespace
}  // namespace weft::test
