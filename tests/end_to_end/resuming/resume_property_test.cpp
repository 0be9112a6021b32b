#include <set>

#include <fmt/format.h>

#include "base/os/host.hpp"
#include "base/random.hpp"
#include "base/text.hpp"
#include "tests/support/sandbox.hpp"

namespace weft::test {
namespace {

constexpr const char* kWorkflow = R"(
tasks:
  clean:
    foreach: &samples {f: {glob: raw/*}}
    run: sh clean.sh < $f >> tmp/$f_name; sh ../inject
    temp: [tmp/$f_name]
  split:
    foreach: *samples
    run: mkdir -p parts/$f_name; while read -r word; do echo $word >> parts/$f_name/$word; sh ../inject; done < tmp/$f_name
    inputs: [tmp/$f_name]
    outputs: [parts/$f_name]
  count:
    foreach: *samples
    run: cat tmp/$f_name settings | cksum >> counts/$f_name; sh ../inject
    inputs: [tmp/$f_name]
    outputs: [counts/$f_name]
  merge:
    run: cat counts/* >> merged; sh ../inject
    inputs: [counts/*]
    outputs: [merged]
  refine:
    run: cksum < merged >> iterations; sh ../inject
    inputs: [merged]
    outputs: [iterations]
    repeat: {until: test $WEFT_ITERATION = 2, max: 3}
)";

/// Every task calls this script. Once it has been called as often as `fault_at` says, it runs `fault`.
constexpr const char* kInjectFault = R"sh(
[ -e ../fault_at ] || exit 0
echo >> ../calls
[ $(wc -l < ../calls) -lt $(cat ../fault_at) ] || eval "$(cat ../fault)"
)sh";

class ResumeProperty : public Sandbox, public testing::WithParamInterface<std::uint64_t> {
 protected:
  ResumeProperty() {
    write("project/flow.yaml", kWorkflow);
    write("inject", kInjectFault);
    in_project(
        "mkdir raw; echo b > raw/1; echo c > raw/2; echo sort > clean.sh; touch settings; weft run "
        "flow.yaml");
  }

  std::string in_project(const std::string& script) const { return out("cd project; " + script); }

  /// Returns an empty string if there is none.
  std::string some_output() {
    const std::vector<std::string> outputs = split(
        in_project("find counts parts merged iterations -type f ! -name 'notes*' 2> /dev/null | sort"), '\n');
    return outputs.empty() ? "" : outputs.at(random_.below(outputs.size()));
  }

  /// The user is about to remove or overwrite this file, so its line need not survive.
  void forget_line_at(const std::string& path) { lines_.erase(in_project("head -n 1 " + path + " || true")); }

  /// Returns a command that writes a line which no task makes. That line must never be lost.
  std::string users_line(const std::string& path) {
    forget_line_at(path);
    const std::string line = fmt::format("by-hand-{}", ++edits_);
    lines_.insert(line);
    return fmt::format("echo {} > {}", line, path);
  }

  std::string run_with(const std::string& fault) {
    return fmt::format(R"(weft clean --stale; echo {} > ../fault_at; echo '{}' > ../fault; rm -f ../calls
                          (export COORDINATOR=$BASHPID; exec weft run flow.yaml {}) || true; rm ../fault_at)",
                       1 + random_.below(8), fault, random_.below(2) == 0 ? "--resume" : "");
  }

  std::string random_change() {
    const std::string sample = fmt::format("raw/{}", 1 + random_.below(4));
    const std::string output = some_output();
    const std::uint32_t kind = random_.below(output.empty() ? 8 : 11);
    switch (kind) {
      case 0:
        return fmt::format("echo w{} >> {}", random_.below(4), sample);
      case 1:
        return sample == "raw/1" ? "touch raw/* clean.sh" : "rm -f " + sample;
      case 2:
        return fmt::format("echo 'sort {}' > clean.sh", std::array{"", "-r", "-u"}.at(random_.below(3)));
      case 3:
        return fmt::format("echo {} > settings", random_.below(3));
      case 4:
        return fmt::format("cd ..; cp {} project copy; rm -r project; mv copy project",
                           random_.below(2) == 0 ? "-a" : "-r");
      case 5:
        return run_with("exit 1");
      case 6:
      case 7:
        return run_with("kill -KILL $COORDINATOR; sleep 20");
      case 8:
        forget_line_at(output);
        return "rm " + output;
      case 9:
        return users_line(output);
      default:
        return "mkdir -p parts/1; " + users_line("parts/1/notes");
    }
  }

  void expect_a_clean_runs_results() {
    out(R"(rm -rf fresh; mkdir fresh; cd project; cp -r flow.yaml raw clean.sh settings ../fresh
           weft clean --stale; weft run flow.yaml --resume; cd ../fresh; weft run flow.yaml; cd ..
           diff -r -x .weft -x weft-runs -x notes project fresh)");
    EXPECT_THAT(in_project("weft run flow.yaml --resume 2>&1"), HasSubstr("nothing to do"));
    const std::string everywhere = in_project("grep -rh ^by-hand . || true") + "\n";
    for (const std::string& line : lines_) EXPECT_THAT(everywhere, HasSubstr(line + "\n"));
  }

 private:
  Random random_{GetParam()};
  int edits_ = 0;
  std::set<std::string> lines_;
};

TEST_P(ResumeProperty, AfterAnyChangesAResumeEqualsACleanRun) {
  std::string steps;
  for (int round = 0; round < 3 && !HasFailure(); ++round) {
    for (int change = 0; change < 4; ++change) {
      const std::string script = random_change();
      steps += script + "\n";
      in_project(script);
    }
    SCOPED_TRACE(steps += "resume\n");
    expect_a_clean_runs_results();
  }
}

INSTANTIATE_TEST_SUITE_P(
    Seeds, ResumeProperty,
    testing::Range<std::uint64_t>(1, 1 + std::stoull(os::variable("WEFT_SEEDS").value_or("10"))));

}  // namespace
}  // namespace weft::test
