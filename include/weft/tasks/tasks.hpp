#pragma once

#include <functional>
#include <memory>

#include "weft/model/cluster_info.hpp"
#include "weft/ssh/host.hpp"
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
  /// Jobs go on.
  ~Tasks();

  /// From now on a thread sends, follows and fetches. It calls `on_change`, which must not throw, once for
  /// each job on the list and then whenever one changes.
  void follow_in_background(Observer on_change = {});

  /// If the connection drops on the way, the job stays `sending`, and goes on with the next update or when
  /// the same bundle is submitted again.
  Progress submit(const Bundle& bundle);
  /// Sends what has changed, and goes on with a run that has ended, as `weft submit --resume` does.
  Progress resume(const std::string& id, const Bundle& bundle);
  /// Puts a run that was started on the host, named by its folder or job id, on the list.
  Progress adopt(const std::string& run, const std::filesystem::path& results);

  /// Oldest first, as last seen. It does not ask the host.
  std::vector<Progress> list() const;
  /// Asks the host now, and fetches the new results, and any files that match `also`.
  Progress update(const std::string& id, const std::vector<std::string>& also = {});
  /// A result is fetched once. After this, the next update brings those that are gone again, to `results` if
  /// that is given.
  void want_missing(const std::string& id, const std::filesystem::path& results = {});
  /// Updates until it has ended, through any number of interruptions.
  Progress wait(const std::string& id, const Observer& on_update = {});
  void cancel(const std::string& id);
  /// The files that its run wrote which are not here, or not as they are there. `remove` would lose them.
  std::vector<std::string> left_behind(const std::string& id);
  /// Takes a job that has ended off the list, and deletes the folder that was made for it on the host.
  void remove(const std::string& id);

  /// What one of its tasks printed.
  std::string log(const std::string& id, const std::string& task);
  /// Of a job that is an experiment.
  Scaling scaling(const std::string& id);
  ClusterInfo describe_cluster();
  /// The user's on this machine, else the user's on the host, else the site's.
  std::optional<RecipeFile> find_recipe(const std::string& name);
  /// Runs weft in the home folder there, and gives its exit status.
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
