#pragma once

#include "client/tasks/link.hpp"
#include "client/tasks/record.hpp"

// These functions bring a job's record up to date with the cluster. The caller must hold the record's lock.
// Each saves its progress, and also saves any error that it throws in `trouble`.
namespace weft::client {

/// Sends the job's files and submits it, unless the cluster already has this round. It throws an InputError
/// only if the round was certainly not submitted.
void send_job(Link& link, Record& record);

/// Sends the job if it is still unsent. Otherwise it polls the run, and fetches the new results and any files
/// that match `also`.
void advance(Link& link, Record& record, const std::vector<std::string>& also = {});

/// Gives the time between polls: a tenth of the job's age, but between a second and a minute.
Seconds pause_for(const Record& record);

}  // namespace weft::client
