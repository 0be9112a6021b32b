#pragma once

#include <vector>

#include "weft/tasks/progress.hpp"

// Jobs that were sent to a cluster from this machine.
namespace weft::report {

std::string failure_text(const client::Failure& failure);
/// Its state in one line.
std::string sent_job_line(const client::Progress& job);
/// With its failures.
std::string sent_job_text(const client::Progress& job);
std::string sent_job_json(const client::Progress& job);
std::string sent_jobs_text(const std::vector<client::Progress>& jobs);
std::string sent_jobs_json(const std::vector<client::Progress>& jobs);

}  // namespace weft::report
