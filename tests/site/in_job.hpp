#pragma once

#include "tests/site/at_site.hpp"

namespace weft::test {

/// For tests of what happens once a job runs. Their cluster has two cores on node1 and node3 and three on
/// node2. It has four GPUs on node2 and two on node3.
class InJob : public AtSite {
 protected:
  /// The platform file saves measuring the nodes.
  static constexpr const char* kSubmit = "sbatch --dag flow.yaml --dag-platform site.yaml --dag-history off ";

  void SetUp() override {
    AtSite::SetUp();
    write("site.yaml", R"(nodes: {node1: {speed: 1.2, cores: 4}, "node[2-3]": {speed: 1, cores: 4}})");
  }

  /// Runs flow.yaml in an allocation with exactly these flags, and expects it to succeed.
  void run_in(const std::string& flags) const {
    out("salloc --quiet " + flags + " weft run flow.yaml --platform site.yaml");
  }
};

}  // namespace weft::test
