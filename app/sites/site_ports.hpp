#pragma once

#include "runtime/wire/messages.pb.h"

namespace weft::app {

/// Gives the ports that a run may listen on at this site: those of weft.conf, or else those that Slurm
/// keeps for srun, or else any.
wire::Listening site_ports();

}  // namespace weft::app
