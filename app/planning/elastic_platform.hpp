#pragma once

#include <map>
#include <string>
#include <vector>

#include "app/planning/cluster_nodes.hpp"
#include "app/planning/node_classes.hpp"
#include "planner/model/job_kinds.hpp"
#include "slurm/commands/job_template.hpp"

namespace weft::app {

/// Works out which kinds of further job an elastic run may ask for, within the user's limits, and how long
/// each would wait. Its platform has the run's own nodes, and then those that stand for the nodes of such
/// jobs.
class ElasticPlatform {
 public:
  /// A longer forecast says little, as it rests on the time limits of other jobs.
  static constexpr Seconds kLongestWait{24 * 3600};

  /// What the run's own job has.
  struct OwnJob {
    Platform nodes;
    std::string partition;
  };

  /// Without `asks_slurm`, every kind counts as starting at once. Throws an InputError if some task would
  /// have no node.
  ElasticPlatform(const Workflow& workflow, const JobsPlatform& found, const OwnJob& own,
                  const slurm::Request& request, bool asks_slurm);

  const Platform& platform() const { return platform_; }
  const JobKinds& kinds() const { return kinds_; }
  /// There is one for each kind.
  const std::vector<slurm::JobTemplate>& templates() const { return templates_; }

  /// Gives the further nodes names that no other coordinator of the run has.
  void mark_names(int epoch);
  /// Finds unused nodes for a job that an earlier coordinator asked for, gives them the names that they had
  /// then, and returns the first. It gives nothing if there is no kind with that identity.
  std::optional<NodeId> take_nodes(const std::string& identity, const std::vector<std::string>& names);

 private:
  /// What all kinds of one class of nodes are made from.
  struct Source {
    const slurm::Candidates* candidates;
    slurm::JobLimits limits;
    NodeClass nodes;
    bool is_default = false;
  };

  /// `own` is taken from it, as the run's own job counts against it.
  std::size_t quota_named(const std::string& name, JobAmount most, const JobAmount& own);
  void add_quotas(const Source& source, JobKind& kind);
  /// Gives the limit that leaves no room for any such job, if one does.
  std::string fit_to_limits(const Source& source, JobKind& kind) const;
  slurm::JobTemplate template_for(const Source& source, const JobKind& kind) const;
  /// What the run's own job leaves of a node of the class.
  Resources left_on(const std::string& node, const Source& source) const;
  /// What the class has for further jobs, on all its nodes or on the idle ones.
  JobAmount supply_of(const Source& source, bool only_idle) const;
  void add_kinds(const Source& source, int nodes);
  /// Any of the tasks that are not known yet may span nodes.
  void add_wide_kinds(Source source, const std::vector<NodeClass>& classes);
  void add_kind(const Source& source, JobKind kind, const slurm::JobTemplate& how, bool only_idle);
  void require_node_for_each_task() const;

  // These are only for the constructor.
  const Workflow* workflow_;
  const slurm::Request* request_;
  const OwnJob* own_;
  int forecasts_left_;
  JobAmount own_amount_;
  slurm::JobLimits own_limits_;
  std::map<std::string, std::size_t> quota_numbers_;
  /// These say why some kinds are left out.
  std::set<std::string> obstacles_;

  Platform platform_;
  JobKinds kinds_;
  std::vector<slurm::JobTemplate> templates_;
  /// By kind, how many jobs `take_nodes` has found nodes for.
  std::map<std::size_t, int> taken_;
};

}  // namespace weft::app
