#pragma once

#include <functional>
#include <set>
#include <string>
#include <vector>

#include <sys/types.h>

namespace weft::os {

/// Makes this process the parent of any descendant whose own parent ends, so that none escapes being killed.
void adopt_orphans();

/// Lists the processes in `leader`'s session, and their descendants that left it. It reads all of /proc.
std::vector<pid_t> processes_of_session(pid_t leader);
std::vector<pid_t> processes_of_sessions(const std::set<pid_t>& leaders);

/// Lists this process's descendants. It reads all of /proc.
std::vector<pid_t> descendants();

/// Lists this user's processes that were started with the variable set to one of these values, and their
/// descendants. It reads all of /proc.
std::vector<pid_t> processes_with_variable(const std::string& name, const std::set<std::string>& values);
/// Kills the processes that `list` gives, until it gives none or five seconds have passed.
void kill_all(const std::function<std::vector<pid_t>()>& list);
/// Does that for the processes with the variable.
void kill_processes_with_variable(const std::string& name, const std::set<std::string>& values);
/// Kills every descendant of this process except the `spared` children and their descendants. If none is
/// spared, it also reaps them.
void kill_descendants(const std::set<pid_t>& spared = {});

}  // namespace weft::os
