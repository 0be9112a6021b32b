#pragma once

#include <string>
#include <vector>

#include "tests/support/sandbox.hpp"

namespace weft::test {

/// Runs as root outside the test cluster that WEFT_CLUSTER_NAME names, and plays both its users and its
/// admin. Each test has an empty folder in the user's home, and no history. Afterwards its jobs are cancelled
/// and its changes to the site are undone.
class AtSite : public ::testing::Test {
 protected:
  void SetUp() override;
  void TearDown() override;

  void write(const std::string& name, std::string_view text) const;
  /// These two look at the shared folder itself, and not at a host's cache of it.
  std::string read(const std::string& name) const { return os::read_file(folder_ / name); }
  bool exists(const std::string& name) const { return std::filesystem::exists(folder_ / name); }

  /// Runs bash as `researcher` on the head, in the folder, with Sandbox's `await` and `gone`.
  os::Captured sh(const std::string& script) const;
  /// Returns what the script prints, without the last newline. The test fails if the script does.
  std::string out(const std::string& script) const { return output_of(sh(script), script); }
  /// These are like `out`. The colleague's script starts in that user's home, and root's in the folder.
  std::string colleague(const std::string& script) const;
  std::string admin(const std::string& script) const { return on_node("head", script); }
  std::string on_node(const std::string& node, const std::string& script) const;

  Json json(const std::string& script) const { return Json::parse(out(script)); }
  Json status() const { return json("weft status --json"); }
  Json task(const std::string& name) const { return task_in(status(), name); }
  /// Submits a job, waits for its run, and returns its id.
  std::string run_job(const std::string& submit) const;

  /// Runs contrib/test-cluster with these arguments, and expects it to succeed.
  static void test_cluster(os::Arguments arguments);
  /// Takes the settings of `test-cluster set`, such as "PrivateData=nodes" or "NodeName=node1
  /// MemSpecLimit=500".
  static void configure(std::vector<std::string> settings);
  /// Gives the body of slurm_job_submit(job, parts, uid). If it returns nothing, the job is accepted.
  void set_policy(const std::string& lua) const;
  /// Writes weft.conf.
  void set_site_file(std::string_view text) const;
  /// These take sacctmgr's words, such as "MaxWall=2 MaxTRESPerJob=node=1".
  void set_qos(const std::string& qos, const std::string& limits) const;
  void set_association(const std::string& limits) const;

 private:
  os::Captured shell(const os::Arguments& flags, const std::string& script) const;
  std::string output_of(os::Captured result, const std::string& script) const;

  os::Path state_;
  os::Path folder_;
};

}  // namespace weft::test
