#include "base/pattern.hpp"

#include <random>
#include <set>

#include <fmt/ranges.h>

#include "base/os/matches.hpp"
#include "base/text.hpp"
#include "tests/support/parsing.hpp"
#include "tests/support/sandbox.hpp"

namespace weft::test {
namespace {

class LikeBash : public Sandbox {
 protected:
  /// Joins up to `most` pieces, drawn from a fixed seed.
  std::string draw(const std::vector<std::string>& pieces, unsigned most, std::string_view between) {
    std::vector<std::string> drawn(1 + (random_() % most));
    for (std::string& piece : drawn) piece = pieces[random_() % pieces.size()];
    return fmt::to_string(fmt::join(drawn, between));
  }

  /// Gives the words that bash makes of each pattern.
  std::vector<std::vector<std::string>> in_bash(const std::vector<std::string>& patterns) const {
    write(".script", fmt::format("echo : {}\n", fmt::join(patterns, "\necho : ")));
    std::vector<std::vector<std::string>> all;
    for (const std::string& line : split(out("LC_ALL=C bash -O globstar -O nullglob .script"), '\n'))
      all.push_back(split(line.substr(1), ' '));
    return all;
  }

  std::vector<std::string> draw_paths() {
    std::vector<std::string> patterns(300);
    for (std::string& pattern : patterns)
      pattern =
          draw({"*", "**", "**", "a", "b", "?", "*.x", "[ab]*", "[!a]", ".h", "{a,b}", "{*.x,a/b}", "a**"}, 4,
               "/");
    return patterns;
  }

  void make_tree() const {
    out("mkdir -p t/{a,b,.h}/{a,b,ab}/{a,c}; touch t/{,a/,.h/,a/b/,b/a/c/}{1.x,a.x,.2.x,z}");
  }

 private:
  // NOLINTNEXTLINE(cert-msc32-c,cert-msc51-cpp): the test must be the same each time.
  std::mt19937 random_{18};
};

TEST_F(LikeBash, BracesExpand) {
  std::vector<std::string> patterns(400);
  for (std::string& pattern : patterns)
    pattern =
        "x" + draw({"a", "/", "{a,b}", "{,c}", "{a,{b,c}d}", "{1..3}", "{3..-1}", "{08..10}", "{a..c}",
                    "{0..9..4}", "{9..1..-3}", "{e..a..2}", "{-02..1}", "{1..a}", "{a}", "\\{", "\\,", ","},
                   3, "");
  const auto expected = in_bash(patterns);
  for (std::size_t index = 0; index < patterns.size(); ++index) {
    std::vector<std::string> words = expand_braces(patterns[index]);
    for (std::string& word : words) word = unescape_pattern(word);
    EXPECT_EQ(words, expected.at(index)) << patterns[index];
  }
}

TEST_F(LikeBash, PatternsFindFiles) {
  make_tree();
  std::vector<std::string> patterns = draw_paths();
  for (std::string& pattern : patterns) pattern.insert(0, "t/");
  const auto expected = in_bash(patterns);
  const os::Path folder = out("pwd");
  for (std::size_t index = 0; index < patterns.size(); ++index) {
    // For a/**, bash also gives the folder a itself.
    const bool only_files = patterns[index].ends_with("/**");
    const auto existing = [&](const std::vector<std::string>& paths) {
      std::set<std::string> kept(paths.begin(), paths.end());
      std::erase_if(kept, [&](const std::string& path) {
        return !exists(path) || (only_files && std::filesystem::is_directory(folder / path));
      });
      return kept;
    };
    EXPECT_EQ(existing(split(os::list_matches(folder, patterns[index]), '\0')), existing(expected.at(index)))
        << patterns[index];
  }
}

TEST_F(LikeBash, PatternsMatchNames) {
  make_tree();
  std::vector<std::string> patterns = draw_paths();
  for (std::string& pattern : patterns) pattern.insert(0, "t/");
  const auto expected = in_bash(patterns);
  const std::vector<std::string> files = split(out("find t -type f"), '\n');
  for (std::size_t index = 0; index < patterns.size(); ++index) {
    for (const std::string& file : files)
      EXPECT_EQ(matches_pattern(patterns[index], file), std::ranges::count(expected.at(index), file) > 0)
          << patterns[index] << " " << file;
  }
}

TEST_F(LikeBash, ALoopOfLinksIsNotFollowed) {
  out("mkdir d; touch d/f; ln -s .. d/up");
  EXPECT_EQ(split(os::list_matches(out("pwd"), "**/f"), '\0'), std::vector<std::string>{"d/f"});
}

TEST(Braces, TooManyAlternativesAreRefused) {
  for (const char* pattern : {"{1..10001}", "{1..200}{1..200}"})
    EXPECT_THAT(error_from([&] { expand_braces(pattern); }), HasSubstr("limit of 10000 alternatives"));
}

}  // namespace
}  // namespace weft::test
