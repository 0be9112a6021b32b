#include "slurm/syntax/known_options.hpp"

#include <set>

#include <fmt/ranges.h>

#include "base/text.hpp"
#include "slurm/syntax/command_line.hpp"
#include "tests/support/sandbox.hpp"

namespace weft::test {
namespace {

/// sbatch reads its options before it looks for a controller, and each call here ends at a wrong one.
class RealSbatch : public Sandbox {
 protected:
  void SetUp() override {
    if (sh("command -v sbatch").code != 0) GTEST_SKIP() << "sbatch is not installed";
    write("slurm.conf", "ClusterName=none\nSlurmctldHost=localhost\n");
    names_ = split(with_sbatch("sbatch --=x 2>&1 | grep -o \"'--[a-z][^']*\" | cut -c4-"), '\n');
    ASSERT_GT(names_.size(), 90);
  }

  std::string with_sbatch(const std::string& script) const {
    return out("export LC_ALL=C SLURM_CONF=$PWD/slurm.conf; " + script);
  }

  static std::string name_for(const std::string& typed) {
    return sbatch::CommandLine({"--" + typed + "=1"}).options.front().name;
  }

  std::vector<std::string> names_;
};

TEST_F(RealSbatch, EachOfItsOptionsIsKnown) {
  for (const std::string& name : names_) EXPECT_NE(sbatch::find_option(name), nullptr) << name;
}

TEST_F(RealSbatch, EachAbbreviationThatItTakesMeansTheSame) {
  for (const std::string& name : names_) {
    for (std::size_t size = 1; size < name.size(); ++size) {
      const std::string typed = name.substr(0, size);
      const auto fits = [&](const std::string& other) { return other.starts_with(typed); };
      // A later release may have an option of just this name.
      if (std::ranges::count_if(names_, fits) > 1 || sbatch::find_option(typed) != nullptr) continue;
      EXPECT_EQ(name_for(typed), name_for(name)) << typed;
    }
  }
}

TEST_F(RealSbatch, AnOptionNeedsAValueIfItDoesThere) {
  std::set<std::string> needing;
  std::vector<std::string> typed;
  for (const std::string& name : names_) {
    const sbatch::KnownOption* const option = sbatch::find_option(name);
    if (option == nullptr) continue;
    std::vector<std::string> forms{"--" + name};
    if (option->letter != 0) forms.push_back({'-', option->letter});
    typed.insert(typed.end(), forms.begin(), forms.end());
    if (option->takes == sbatch::Takes::value) needing.insert(forms.begin(), forms.end());
  }
  // With no script on its standard input, sbatch submits nothing.
  const std::vector<std::string> real =
      split(with_sbatch(
                fmt::format("for option in {}; do if [[ $(sbatch $option 2>&1 < /dev/null) == *'requires an "
                            "argument'* ]]; then echo x$option; fi; done | cut -c2-",
                            fmt::join(typed, " "))),
            '\n');
  EXPECT_THAT(real, ::testing::UnorderedElementsAreArray(needing));
}

}  // namespace
}  // namespace weft::test
