#pragma once

#include <string>

#include "slurm/commands/allocation.hpp"

// The checks of `weft doctor`. Each prints its findings, and says whether there was no fault.
namespace weft::cli {

struct Finding {
  enum Level : std::uint8_t { ok, note, fault };

  Level level = ok;
  std::string subject;
  std::string what;
  std::string mend;
};

bool tell(const Finding& finding);

// host_diagnosis.cpp
bool check_slurm();
bool check_submit_host();

// node_diagnosis.cpp
bool check_nodes(const slurm::Allocation& allocation);
/// Given Slurm's TmpFS, and the folder that should be shared.
bool check_this_node(const std::string& tmp_fs, const std::string& shared_folder);

}  // namespace weft::cli
