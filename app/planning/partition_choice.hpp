#pragma once

#include <functional>

#include "slurm/sizing/node_choice.hpp"

namespace weft::app {

/// Gives the user's partitions, or else the one in which the site puts a small job, or the first that
/// weft.conf allows. Throws an InputError if the site allows no such run.
std::vector<slurm::Partition> partitions_for(const slurm::Request& request, const Workflow& workflow);

/// Reads Slurm's records of the nodes, and marks those that are reserved for others.
std::vector<slurm::NodeRecord> records_for(const slurm::Request& request);

/// Gives the nodes that the job could have in the partition, or stand-ins if there are no records.
slurm::Candidates candidates_in(const slurm::Partition& partition,
                                const std::vector<slurm::NodeRecord>& records, const slurm::Request& request,
                                const Workflow& workflow);

/// The request has only the leeway that the site's file gives, and the candidates have the user's limits.
using PlanAmong =
    std::function<slurm::NodeChoice(slurm::Candidates&, const slurm::Request&, const slurm::WillRun&)>;

/// Of several partitions, it takes the first that can hold the job, or the best one for the request's
/// objectives. If the user names none, the job names none either, and is planned for the partition where the
/// site puts it.
slurm::NodeChoice plan_in_partition(const Workflow& workflow, slurm::Request request, const PlanAmong& plan);

}  // namespace weft::app
