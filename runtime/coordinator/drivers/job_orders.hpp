// These change what StartOrders has made for a driver, for its script and for its jobs.
#pragma once

#include "runtime/coordinator/drivers/driver_run.hpp"

namespace weft {

/// The job must have been marked as started.
void describe_captured_job(const DriverRun& driver, std::size_t place, const Step& step,
                           const CaptureSite& site, wire::StartTask& order);

/// The driver's own attempt only notes what it depends on, checks its outputs, and fails if its jobs have.
void describe_driver(const DriverRun& driver, wire::StartTask& order);

}  // namespace weft
