#include "tests/support/sandbox.hpp"

namespace weft::test {
namespace {

class Examples : public Sandbox {
 protected:
  void run(const std::string& name) const {
    out("cp -r '" WEFT_SOURCE "/contrib/examples/" + name + "'/. .; weft run flow.yaml --agents 2 --cores 1");
  }
};

/// By symmetry, the centre has a quarter of the hot edge's temperature.
TEST_F(Examples, TheSolverConverges) {
  run("solver");
  EXPECT_EQ(read("centre.txt"), "25.00\n");
  EXPECT_GT(task("relax")["iteration"], 5);
}

TEST_F(Examples, BisectionTakesOverWhereNewtonDiverges) {
  run("fallback");
  EXPECT_EQ(out("LC_ALL=C sort roots.txt"),
            "roots/0:0.546302 newton\nroots/10:0.546302 bisection\nroots/1:0.546302 newton\nroots/3:0.546302 "
            "bisection");
  EXPECT_THAT(out("weft logs warn"), HasSubstr("2 starts"));
  EXPECT_EQ(out("find roots -type f"), "");
}

TEST_F(Examples, VinaBindsEveryFragment) {
  run("docking");
  EXPECT_EQ(out("awk '$1 < -3' ranking.txt | wc -l"), "6");
}

}  // namespace
}  // namespace weft::test
