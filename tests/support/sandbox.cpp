#include "tests/support/sandbox.hpp"

#include "base/os/host.hpp"

namespace weft::test {

Json task_in(const Json& run, const std::string& name) {
  for (const Json& entry : run["tasks"]) {
    if (entry["name"] == name) return entry;
  }
  throw std::out_of_range("no task " + name);
}

// On the test cluster only the home is shared as at a site, with each host's cache before it.
Sandbox::Sandbox()
    : folder_(os::variable("WEFT_TEST_CLUSTER") ? os::Path(os::variable("HOME").value_or(""))
                                                : std::filesystem::temp_directory_path()),
      environment_(os::environment()) {
  const bool on_cluster = os::variable("WEFT_TEST_CLUSTER").has_value();
  std::erase_if(environment_, [&](const std::string& entry) {
    return entry.starts_with("PATH=") || entry.starts_with("XDG_") ||
           (!on_cluster && entry.starts_with("SLURM_"));
  });
  environment_.push_back("PATH=" + std::string(on_cluster ? "" : WEFT_BIN ":") +
                         os::variable("PATH").value_or(""));
  // Slurm's commands look for a cluster in DNS, and this keeps them from asking.
  environment_.emplace_back("RES_OPTIONS=attempts:0");
  environment_.push_back("XDG_STATE_HOME=" + (folder_.path() / ".state").native());
  environment_.push_back("XDG_CONFIG_HOME=" + (folder_.path() / ".config").native());
  for (const std::string name : {"ASAN_OPTIONS", "TSAN_OPTIONS", "UBSAN_OPTIONS"}) {
    std::erase_if(environment_, [&](const std::string& entry) { return entry.starts_with(name); });
    environment_.push_back(name + "=" + os::variable(name).value_or("") +
                           ":log_path=" + (folder_.path() / ".sanitizer").native());
  }
}

Sandbox::~Sandbox() { EXPECT_EQ(sh("cat .sanitizer.*").output, ""); }

os::Captured Sandbox::sh(const std::string& script) const {
  os::Captured result = os::capture({"bash", "-e", "-c", std::string(kShellFunctions) + script},
                                    {.environment = &environment_, .folder = folder_.path()});
  // Beside the address sanitizer, GCC's for undefined behaviour ignores its log_path.
  EXPECT_THAT(result.errors, Not(HasSubstr(": runtime error: ")));
  return result;
}

std::string Sandbox::out(const std::string& script) const {
  os::Captured result = sh(script);
  EXPECT_EQ(result.code, 0) << script << "\n"
                            << result.output << result.errors << sh("tail slurm-*.out").output;
  if (result.output.ends_with('\n')) result.output.pop_back();
  return result.output;
}

void Sandbox::write(const std::string& name, std::string_view text) const {
  std::filesystem::create_directories((folder_.path() / name).parent_path());
  os::replace_file(folder_.path() / name, text);
}

void Sandbox::write_stubborn_workflow() const {
  write("flow.yaml", R"(
tasks:
  stubborn:
    retries: 3
    run: |
      (trap '' TERM; exec sleep 300) & echo $! >> pids
      (setsid sleep 300 & echo $! >> pids)
      echo $$ $PPID >> pids
      touch started
      sleep 300
  later: {run: touch later, after: stubborn}
)");
}

}  // namespace weft::test
