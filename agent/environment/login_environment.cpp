#include "agent/environment/login_environment.hpp"

#include <pwd.h>
#include <unistd.h>

#include "base/os/process.hpp"
#include "base/text.hpp"

namespace weft::agent {

const std::vector<std::string>& login_environment() {
  static const std::vector<std::string> kVariables = [] {
    std::vector<std::string> least{"PATH=/usr/local/bin:/usr/bin:/bin"};
    if (const passwd* const user = getpwuid(getuid())) {
      least.insert(least.end(),
                   {std::string("HOME=") + user->pw_dir, std::string("USER=") + user->pw_name,
                    std::string("LOGNAME=") + user->pw_name, std::string("SHELL=") + user->pw_shell});
    }
    // A profile may print, so a NUL marks where the variables start.
    const std::string printed =
        os::capture({"timeout", "10", "bash", "--login", "-c", R"(printf '\0'; env -0)"},
                    {.environment = &least})
            .output;
    const std::size_t start = printed.find('\0');
    return start == std::string::npos ? least : split(std::string_view(printed).substr(start), '\0');
  }();
  return kVariables;
}

}  // namespace weft::agent
