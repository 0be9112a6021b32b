#include "tests/support/sandbox.hpp"

namespace weft::test {
namespace {

class LocalFiles : public Sandbox {
 protected:
  LocalFiles() { write("site.yaml", "nodes: {p: {features: p}, q: {features: q}}"); }

  static constexpr const char* kRun =
      "mkdir -p disk; weft run flow.yaml --platform site.yaml --local-dir disk";

  /// The task `gone` ends only once no node has the folder.
  void send_folder() const {
    write(
        "describe",
        R"(cd "$WEFT_LOCAL"; find tree -printf '%p %M %l\n' | sort; cksum tree/big; stat -c %y tree/{big,sub})");
    write("flow.yaml", R"(
tasks:
  write:
    constraint: p
    outputs: [$WEFT_LOCAL/tree]
    run: |
      (cd "$WEFT_LOCAL"; mkdir -p tree/sub/empty; cd tree
       head -c 3000000 /dev/urandom > big; touch $'odd \n\xff' sub/{1..300}; ln -s big link; chmod 555 big sub)
      bash describe > sent
  read: {constraint: q, inputs: [$WEFT_LOCAL/tree/big], run: bash describe > received}
  gone: {after: read, timeout: 30s, run: 'while ls -d disk/*/tree; do sleep 0.02; done 2> /dev/null'}
)");
    out(kRun);
  }
};

TEST_F(LocalFiles, AFolderArrivesAsItWas) {
  send_folder();
  EXPECT_EQ(read("received"), read("sent"));
  EXPECT_THAT(read("received"), AllOf(HasSubstr("tree/sub/300 "), HasSubstr("tree/link lrwxrwxrwx big")));
  EXPECT_EQ(status()["transferred_bytes"], 3'000'000);
}

TEST_F(LocalFiles, AFolderIsRemovedAfterItsLastReader) {
  send_folder();
  EXPECT_EQ(out("ls -A disk"), "");
}

TEST_F(LocalFiles, ALinkOutlivesTheInputThatItPointsTo) {
  write("flow.yaml", R"(
defaults: {dir: $WEFT_LOCAL, constraint: p}
tasks:
  write: {run: echo 1 > file; mkdir tree; echo 2 > tree/leaf, outputs: [$WEFT_LOCAL/file, $WEFT_LOCAL/tree]}
  link:
    run: ln -s file a; ln -s "$WEFT_LOCAL/tree" b
    inputs: [$WEFT_LOCAL/file, $WEFT_LOCAL/tree]
    outputs: [$WEFT_LOCAL/a, $WEFT_LOCAL/b]
  here: {run: 'while [ -e file -o -e tree ]; do sleep 0.02; done; cat a b/leaf', inputs: [$WEFT_LOCAL/a, $WEFT_LOCAL/b]}
  there: {run: cat a b/leaf, inputs: [$WEFT_LOCAL/a, $WEFT_LOCAL/b], constraint: q}
)");
  out(kRun);
  EXPECT_EQ(out("weft logs here; weft logs there"), "1\n2\n1\n2");
}

TEST_F(LocalFiles, ManyAgentsExchangeFiles) {
  write("flow.yaml", R"(
tasks:
  write: {foreach: {i: 1..40}, run: echo $i > "$WEFT_LOCAL/n/$i", outputs: [$WEFT_LOCAL/n/$i]}
  read: {foreach: {i: 1..12}, run: cat "$WEFT_LOCAL"/n/* | sort -n > all/$i, inputs: [$WEFT_LOCAL/n/*], outputs: [all/$i]}
)");
  out("weft run flow.yaml --agents 12 --cores 1");
  EXPECT_EQ(out("cat all/*"), out("for _ in {1..12}; do seq 40; done"));
  EXPECT_GT(status()["transfers"], 40);
}

TEST_F(LocalFiles, OneThatCannotBeSentFailsItsReaderWithTheCause) {
  write("flow.yaml", R"(
tasks:
  write: {constraint: p, run: mkfifo "$WEFT_LOCAL/pipe", outputs: [$WEFT_LOCAL/pipe]}
  read: {constraint: q, run: touch ran, inputs: [$WEFT_LOCAL/pipe]}
)");
  const os::Captured result = sh(kRun);
  EXPECT_EQ(result.code, 1);
  EXPECT_THAT(result.output,
              AllOf(HasSubstr("cannot bring '$WEFT_LOCAL/pipe' from p"), HasSubstr("not a file")));
  EXPECT_FALSE(exists("ran"));
}

}  // namespace
}  // namespace weft::test
