#include "agent/process/kill_switch.hpp"

#include <csignal>

#include <fcntl.h>
#include <poll.h>

namespace weft::agent {

void KillSwitch::arm(pid_t group) {
  fcntl(descriptor(), F_SETOWN, -group);
  fcntl(descriptor(), F_SETSIG, SIGKILL);
  fcntl(descriptor(), F_SETFL, O_ASYNC | O_NONBLOCK);
  pipe_.read_end.close();
}

bool KillSwitch::is_held() const {
  pollfd end{pipe_.write_end.get()};
  return poll(&end, 1, 0) == 0;
}

}  // namespace weft::agent
