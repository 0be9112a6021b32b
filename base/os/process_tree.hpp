#pragma once

#include <set>
#include <string>
#include <vector>

#include <sys/types.h>

namespace weft::os {

/// Makes this process the parent of any descendant whose own parent ends, so that none can slip away.
void adopt_orphans();

/// The processes in the session that `leader` began, and their descendants that left it. It reads all of
/// /proc.
std::vector<pid_t> processes_of_session(pid_t leader);

/// Of this process. It reads all of /proc.
std::vector<pid_t> descendants();

/// This user's processes that were started with the variable set to one of these values, and their
/// descendants. It reads all of /proc.
std::vector<pid_t> processes_with_variable(const std::string& name, const std::set<std::string>& values);
/// Returns once they are gone.
void kill_processes_with_variable(const std::string& name, const std::set<std::string>& values);
/// Kills every descendant of this process but the `spared` children and theirs. With none spared, it reaps
/// them too.
void kill_descendants(const std::set<pid_t>& spared = {});

}  // namespace weft::os
