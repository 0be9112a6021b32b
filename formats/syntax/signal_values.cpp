#include "formats/syntax/signal_values.hpp"

#include <algorithm>
#include <array>
#include <csignal>

#include "base/text.hpp"
#include "formats/syntax/values.hpp"
#include "weft/base/input_error.hpp"

namespace weft::formats {

int parse_signal(const std::string& text) {
  constexpr auto kSignals = std::to_array<std::pair<std::string_view, int>>({{"hup", SIGHUP},
                                                                             {"int", SIGINT},
                                                                             {"quit", SIGQUIT},
                                                                             {"abrt", SIGABRT},
                                                                             {"kill", SIGKILL},
                                                                             {"alrm", SIGALRM},
                                                                             {"term", SIGTERM},
                                                                             {"usr1", SIGUSR1},
                                                                             {"usr2", SIGUSR2},
                                                                             {"urg", SIGURG},
                                                                             {"cont", SIGCONT},
                                                                             {"stop", SIGSTOP},
                                                                             {"tstp", SIGTSTP},
                                                                             {"ttin", SIGTTIN},
                                                                             {"ttou", SIGTTOU},
                                                                             {"xcpu", SIGXCPU}});
  std::string name = in_lower_case(text);
  if (name.starts_with("sig")) name.erase(0, 3);
  const auto* const known = std::ranges::find(kSignals, name, &std::pair<std::string_view, int>::first);
  if (known != kSignals.end()) return known->second;
  if (name.empty() || name.find_first_not_of("0123456789") != std::string::npos)
    throw InputError("'" + text + "' is no signal; write a name such as USR1, or a number");
  return parse_count(name, 1, SIGRTMAX);
}

Checkpoint parse_time_warning(const std::string& text) {
  const std::size_t start = text.find(':') + 1;
  const std::size_t at = text.find('@');
  const bool is_for_script = in_lower_case(text.substr(0, start)).find('b') != std::string::npos;
  return {.signal = parse_signal(text.substr(start, at - start)),
          .grace = Seconds(at == std::string::npos ? 60 : parse_count(text.substr(at + 1), 0, 65'535)),
          .receiver = is_for_script ? Checkpoint::Receiver::script : Checkpoint::Receiver::job_steps,
          .is_only_for_time_limit = true};
}

}  // namespace weft::formats
