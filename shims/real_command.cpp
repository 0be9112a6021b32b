#include "shims/real_command.hpp"

#include <cstdlib>

#include <fmt/format.h>
#include <unistd.h>

#include "base/os/host.hpp"
#include "base/text.hpp"
#include "slurm/commands/commands.hpp"
#include "weft/base/input_error.hpp"

namespace weft::shims {
namespace {

std::string path_without_shims() {
  std::vector<std::string> folders = split(os::variable("PATH").value_or(""), ':');
  std::erase_if(folders, [program = os::this_program()](const os::Path& folder) {
    std::error_code missing;
    return std::filesystem::equivalent(folder / "sbatch", program, missing);
  });
  return fmt::to_string(fmt::join(folders, ":"));
}

/// Sets the PATH for as long as it lives.
class WithoutShims {
 public:
  WithoutShims() : before_(os::variable("PATH").value_or("")) {
    setenv("PATH", path_without_shims().c_str(), 1);
  }
  WithoutShims(const WithoutShims&) = delete;
  WithoutShims& operator=(const WithoutShims&) = delete;
  ~WithoutShims() { setenv("PATH", before_.c_str(), 1); }

 private:
  std::string before_;
};

}  // namespace

bool has_real(const std::string& name) {
  const WithoutShims path;
  return os::find_program(name, path_without_shims()) && slurm::is_configured();
}

void become_real(const std::string& name, os::Arguments arguments) {
  if (!has_real(name))
    throw InputError(fmt::format("weft cannot answer '{} {}', and this machine has no Slurm", name,
                                 one_line(fmt::to_string(fmt::join(arguments, " ")))));
  const os::Path real = os::find_program(name, path_without_shims()).value_or(name);
  // A step's ranks may submit jobs too. The wrappers of the other commands look for them on the PATH again.
  if (name != "srun") setenv("PATH", path_without_shims().c_str(), 1);
  arguments.insert(arguments.begin(), real);
  std::vector<char*> words;
  for (std::string& word : arguments) words.push_back(word.data());
  words.push_back(nullptr);
  execv(real.c_str(), words.data());
  throw std::system_error(errno, std::generic_category(), "cannot run " + real.native());
}

os::Captured ask_real(const std::string& name, os::Arguments arguments) {
  const WithoutShims path;
  arguments.insert(arguments.begin(), name);
  return os::capture(arguments);
}

}  // namespace weft::shims
