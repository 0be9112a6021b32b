#pragma once

#include "client/tasks/link.hpp"
#include "client/tasks/record.hpp"

// What brings a record in step with the cluster. The caller holds its lock. Each saves how far it got, and in
// `trouble` what it throws.
namespace weft::client {

/// Sends its files and submits it, unless the cluster has this round already. Throws an InputError only if
/// the round is surely not submitted.
void send_job(Link& link, Record& record);

/// Does what is due: that, or it asks after the run and fetches the new results, and those that match `also`.
void advance(Link& link, Record& record, const std::vector<std::string>& also = {});

/// A tenth of the job's age, from a second to a minute.
Seconds pause_for(const Record& record);

}  // namespace weft::client
