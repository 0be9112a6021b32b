#include "tests/site/at_site.hpp"

#include <unistd.h>

#include "base/os/host.hpp"

namespace weft::test {
namespace {

constexpr const char* kTestCluster = WEFT_SOURCE "/contrib/test-cluster";

}  // namespace

void AtSite::SetUp() {
  ASSERT_EQ(getuid(), 0) << "run these as root, or through tests/cluster/on-cluster";
  const os::Path state = os::Path("/var/lib") / os::variable("WEFT_CLUSTER_NAME").value_or("weft-test");
  ASSERT_TRUE(std::filesystem::exists(state / "facts")) << "start the cluster with contrib/test-cluster up";
  state_ = state;
  folder_ = state / "home";
  folder_ = out("folder=$(mktemp -d ~/test-XXXXXX); chmod 755 $folder; echo $folder");
}

void AtSite::TearDown() {
  if (!state_.empty()) test_cluster({"reset"});
}

void AtSite::write(const std::string& name, std::string_view text) const {
  // The user copies it into place, so that it has the right owner and the head's cache knows of it.
  const os::Path staged = state_ / "run/staged";
  os::replace_file(staged, text);
  std::filesystem::permissions(staged, std::filesystem::perms::others_read,
                               std::filesystem::perm_options::add);
  test_cluster(
      {"shell", "bash", "-c", R"(mkdir -p "${2%/*}" && cat "$1" > "$2")", "-", staged, folder_ / name});
}

os::Captured AtSite::sh(const std::string& script) const {
  return shell({}, "export XDG_STATE_HOME=$PWD/.state XDG_CONFIG_HOME=$PWD/.config; " + script);
}

std::string AtSite::colleague(const std::string& script) const {
  return output_of(shell({"--colleague"}, "cd; " + script), script);
}

std::string AtSite::on_node(const std::string& node, const std::string& script) const {
  return output_of(shell({"--root", "--node", node}, script), script);
}

std::string AtSite::run_job(const std::string& submit) const {
  return out("job=$(" + submit + " --parsable); weft status --watch $job >&2; echo $job");
}

void AtSite::test_cluster(os::Arguments arguments) {
  arguments.insert(arguments.begin(), kTestCluster);
  const os::Captured result = os::capture(arguments);
  EXPECT_EQ(result.code, 0) << ::testing::PrintToString(arguments) << "\n" << result.output << result.errors;
}

void AtSite::configure(std::vector<std::string> settings) {
  settings.insert(settings.begin(), "set");
  test_cluster(std::move(settings));
}

void AtSite::set_policy(const std::string& lua) const {
  const os::Path script = state_ / "run/policy.lua";
  os::replace_file(script, "local function policy(job, parts, uid)\n" + lua + R"(
end
function slurm_job_submit(job, parts, uid) return policy(job, parts, uid) or slurm.SUCCESS end
function slurm_job_modify() return slurm.SUCCESS end
)");
  test_cluster({"policy", script});
}

void AtSite::set_site_file(std::string_view text) const {
  const os::Path file = state_ / "etc/weft.conf";
  os::replace_file(file, text);
  std::filesystem::permissions(file, std::filesystem::perms::others_read, std::filesystem::perm_options::add);
}

void AtSite::set_qos(const std::string& qos, const std::string& limits) const {
  admin("sacctmgr --immediate modify qos " + qos + " set " + limits);
}

void AtSite::set_association(const std::string& limits) const {
  admin("sacctmgr --immediate modify user researcher set " + limits);
}

os::Captured AtSite::shell(const os::Arguments& flags, const std::string& script) const {
  os::Arguments command{kTestCluster, "shell"};
  command.insert(command.end(), flags.begin(), flags.end());
  command.insert(command.end(), {"bash", "-e", "-c",
                                 std::string(kShellFunctions) + "cd " + folder_.native() + "\n" + script});
  return os::capture(command);
}

std::string AtSite::output_of(os::Captured result, const std::string& script) const {
  EXPECT_EQ(result.code, 0) << script << "\n"
                            << result.output << result.errors << sh("tail slurm-*.out").output;
  if (result.output.ends_with('\n')) result.output.pop_back();
  return result.output;
}

}  // namespace weft::test
