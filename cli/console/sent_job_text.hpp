#pragma once

#include <functional>
#include <vector>

#include "weft/tasks/progress.hpp"

// These functions describe jobs that were sent to a cluster from this machine.
namespace weft::cli {

std::string failure_text(const client::Failure& failure);
/// Gives a callback that prints a line whenever a job changes, until it ends.
std::function<void(const client::Progress&)> sent_job_printer();
/// Gives the job's state and its failures.
std::string sent_job_text(const client::Progress& job);
std::string sent_job_json(const client::Progress& job);
std::string sent_jobs_text(const std::vector<client::Progress>& jobs);
std::string sent_jobs_json(const std::vector<client::Progress>& jobs);

}  // namespace weft::cli
