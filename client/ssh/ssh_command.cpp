#include "client/ssh/ssh_command.hpp"

#include <algorithm>
#include <cctype>

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/os/host.hpp"
#include "base/text.hpp"
#include "weft/base/input_error.hpp"

namespace weft::client {
namespace {

/// The remote login shell could be any shell, so only words that need quotes in none are allowed.
bool is_plain_word(std::string_view word, std::string_view punctuation) {
  return !word.empty() && !word.starts_with('-') && std::ranges::all_of(word, [&](unsigned char letter) {
    return std::isalnum(letter) != 0 || punctuation.find(static_cast<char>(letter)) != std::string_view::npos;
  });
}

/// The folder must be private, because anyone who can reach a socket in it is logged in.
os::Path socket_folder() {
  const os::Path base = os::variable("XDG_RUNTIME_DIR").value_or("");
  os::Path folder =
      (std::filesystem::is_directory(base) ? base : "/tmp") / fmt::format("weft-ssh-{}", getuid());
  mkdir(folder.c_str(), S_IRWXU);
  struct stat facts{};
  if (lstat(folder.c_str(), &facts) != 0 || facts.st_mode != (S_IFDIR | S_IRWXU) || facts.st_uid != getuid())
    throw AccessError(folder.native() +
                      " is not a folder that only you can enter; remove it, or set XDG_RUNTIME_DIR");
  return folder;
}

std::string users_settings(const Host& host) {
  if (!os::find_program("ssh", os::variable("PATH").value_or("")))
    throw AccessError("ssh is not on the PATH; install OpenSSH's client");
  const os::Captured answer = os::capture({"ssh", "-T", "-G", "--", host.name});
  if (answer.code != 0)
    throw AccessError("ssh cannot read its settings: " + split(answer.errors + "?", '\n').front());
  return answer.output;
}

}  // namespace

os::Arguments ssh_command(const Host& host, Prompts prompts) {
  if (!is_plain_word(host.name, "@._-:/%+[]\\"))
    throw InputError("'" + host.name + "' is not a host; give user@host, or a name from ~/.ssh/config");
  if (!is_plain_word(host.program, "/._-+~@"))
    throw InputError("the path of weft on the cluster, '" + host.program +
                     "', may hold only letters, digits and /._-+~@");
  const std::string settings = users_settings(host);
  const auto has = [&](const std::string& start) { return settings.find('\n' + start) != std::string::npos; };
  os::Arguments words{"ssh", "-T", "-oRemoteCommand=none", "-oClearAllForwardings=yes"};
  if (prompts == Prompts::never) words.emplace_back("-oBatchMode=yes");
  if (has("serveraliveinterval 0\n")) words.emplace_back("-oServerAliveInterval=15");
  if (has("connecttimeout none\n")) words.emplace_back("-oConnectTimeout=30");
  if (!has("controlpath ")) {
    // This avoids ssh's own %C, which is the same for two hosts of one name behind different gateways.
    words.insert(words.end(), {"-oControlMaster=auto", "-oControlPersist=10m", "-S",
                               socket_folder() / fmt::format("{:x}", std::hash<std::string>{}(settings))});
  }
  // It takes a login shell, because that is where sites put weft, Slurm and `module` on the PATH.
  words.insert(words.end(), {"--", host.name, fmt::format("exec bash -lc 'exec {} remote'", host.program)});
  return words;
}

}  // namespace weft::client
