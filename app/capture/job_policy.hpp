#pragma once

#include <set>

#include "app/observer.hpp"
#include "runtime/capture/capture.pb.h"
#include "weft/model/platform.hpp"

namespace weft::app {

/// Fits what a captured job asks for to the place where the run is.
class JobPolicy {
 public:
  /// The platform and the observer must outlive it.
  JobPolicy(const Platform& platform, bool is_in_job, Observer& observer)
      : platform_(&platform), is_in_job_(is_in_job), observer_(&observer) {}

  /// Fills in the site's defaults, and throws an InputError for what the run cannot honour.
  void adapt(capture::Submission& job);

 private:
  void fit_to_cluster(capture::Submission& job);
  void fit_to_this_machine(capture::Submission& job);
  Resources largest_node(const std::string& partition) const;
  void warn_once(const std::string& warning);

  const Platform* platform_;
  bool is_in_job_;
  Observer* observer_;
  std::set<std::string> warnings_given_;
};

/// Asks Slurm about one of its own jobs. One that it has forgotten counts as completed, as it does in a
/// dependency.
capture::State state_of_slurm_job(const std::string& id);

}  // namespace weft::app
