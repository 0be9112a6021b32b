#pragma once

#include <functional>
#include <memory>

#include "weft/ssh/host.hpp"
#include "weft/status/cluster_info.hpp"
#include "weft/status/scaling.hpp"
#include "weft/tasks/bundle.hpp"
#include "weft/tasks/progress.hpp"
#include "weft/tasks/recipe_file.hpp"

namespace weft::client {

class Follower;
class Link;
struct Record;

/// Submits workflows to one host, follows them and fetches their results. Its list of them is on this
/// machine's disk, shared with other processes. Any thread may call it.
///
/// A mistake throws an InputError, and trouble with the host an AccessError or an Interruption.
class Tasks {
 public:
  using Observer = std::function<void(const Progress&)>;
  using Printer = std::function<void(std::string_view)>;

  explicit Tasks(Host host);
  Tasks(const Tasks&) = delete;
  Tasks& operator=(const Tasks&) = delete;
  /// The jobs keep running on the cluster.
  ~Tasks();

  /// Starts a thread that sends, follows and fetches jobs. It calls `on_change`, which must not throw, once
  /// for each job on the list and then whenever one changes.
  void follow_in_background(Observer on_change = {});

  /// If the connection drops, the job stays `sending`. It continues at the next update, or when the same
  /// bundle is submitted again.
  Progress submit(const Bundle& bundle);
  /// Sends the files that have changed and resumes a run that has ended, as `weft submit --resume` does.
  Progress resume(const std::string& id, const Bundle& bundle);
  /// Adds a run that was started on the host to the list. `run` is its folder or job id.
  Progress adopt(const std::string& run, const std::filesystem::path& results);

  /// Gives the jobs as they were last seen, oldest first. It does not contact the host.
  std::vector<Progress> list() const;
  /// Asks the host now, and fetches the new results, and any files that match `also`.
  Progress update(const std::string& id, const std::vector<std::string>& also = {});
  /// A result is normally fetched only once. After this call, the next update fetches again those that are
  /// missing here, into `results` if that is given.
  void want_missing(const std::string& id, const std::filesystem::path& results = {});
  /// Updates the job until it has ended, and retries after any Interruption.
  Progress wait(const std::string& id, const Observer& on_update = {});
  void cancel(const std::string& id);
  /// Lists the files that the job wrote on the cluster and that are missing or different here. `remove` would
  /// lose them.
  std::vector<std::string> left_behind(const std::string& id);
  /// Takes a job that has ended off the list, and deletes the folder that was made for it on the host.
  void remove(const std::string& id);

  /// Gives what one of the job's tasks printed.
  std::string log(const std::string& id, const std::string& task);
  /// Gives the results of a job that is an experiment.
  Scaling scaling(const std::string& id);
  ClusterInfo describe_cluster();
  /// Looks among the user's recipes on this machine, then the user's on the host, and then the site's.
  std::optional<RecipeFile> find_recipe(const std::string& name);
  /// Runs weft in the home folder on the host, and gives its exit status.
  int run_weft(const std::vector<std::string>& arguments, const Printer& output, const Printer& errors);

 private:
  Record own_record(const std::string& id) const;
  Progress send(Record& record, const std::function<void()>& undo);
  std::string output_of(const std::vector<std::string>& arguments);

  Host host_;
  std::unique_ptr<Link> link_;
  std::unique_ptr<Follower> follower_;
};

}  // namespace weft::client
