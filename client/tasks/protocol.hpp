#pragma once

#include <map>
#include <variant>

#include "client/ssh/transfer.hpp"
#include "weft/status/cluster_info.hpp"
#include "weft/status/scaling.hpp"
#include "weft/tasks/progress.hpp"
#include "weft/tasks/recipe_file.hpp"

// The requests that a client sends to `weft remote`, and their replies. Every request may safely be repeated,
// so a client recovers from a dropped connection by asking again. A job is named by its folder on the
// cluster, which holds its files in work/ and its run in run/.
namespace weft::client {

struct Done {};

struct Receipt {
  bool is_submitted = false;
  std::string job_id;
  std::string remarks;
};

struct Located {
  std::string run;
  std::string name;
};

/// The state of a run on the cluster.
struct Snapshot {
  /// It is false if the folder holds no run.
  bool exists = false;
  RunState state = RunState::pending;
  Tally tally;
  std::uint64_t journal_size = 0;
  /// The outputs of the tasks that have succeeded. They are left out while the run is going and its journal
  /// has not grown.
  std::vector<FileStamp> results;
};

/// Asks whether this round has been submitted. A job's first round starts its run, and each later one resumes
/// it.
struct Enquire {
  using Reply = Receipt;
  std::string job;
  int round = 1;
};

/// Offers a job's files. The client then sends those that the reply lists, and the server answers Done.
struct Deliver {
  using Reply = std::vector<WantedFile>;
  std::string job;
  std::vector<FileStamp> files;
  std::map<std::string, std::string> texts;
};

struct Submit {
  using Reply = Receipt;
  std::string job;
  int round = 1;
  std::string workflow;
  std::vector<std::string> flags;
  std::vector<std::string> sbatch_flags;
};

/// Finds a run that was started on the cluster, by its folder or job id.
struct Locate {
  using Reply = Located;
  std::string typed;
};

/// Asks for a run's state and results.
struct Follow {
  using Reply = Snapshot;
  std::string run;
  std::uint64_t known_journal_size = 0;
  // These are patterns of further files to list as results, either once the run has succeeded or straight
  // away.
  std::vector<std::string> once_succeeded;
  std::vector<std::string> at_once;
};

/// Asks for files. The server sends a reply, then the files, and then a second reply.
struct Fetch {
  using Reply = Done;
  std::string run;
  std::vector<WantedFile> files;
};

/// A chunk of a command's output, or its exit status.
struct Printed {
  std::string output;
  std::string errors;
  std::optional<int> exit_status;
};

/// Runs weft in the home folder. Replies keep coming until one has the exit status.
struct Invoke {
  using Reply = Printed;
  std::vector<std::string> arguments;
};

struct Describe {
  using Reply = ClusterInfo;
};

struct FindRecipe {
  using Reply = std::optional<RecipeFile>;
  std::string name;
};

/// Asks for the results of a scaling study.
struct Measure {
  using Reply = Scaling;
  std::string run;
};

/// Deletes a job's folder. The server refuses while the job's run is going.
struct Remove {
  using Reply = Done;
  std::string job;
};

using Request = std::variant<Enquire, Deliver, Submit, Locate, Follow, Fetch, Invoke, Describe, FindRecipe,
                             Measure, Remove>;

/// The server may send this in place of any reply.
struct Refusal {
  enum class Kind : std::uint8_t { bad_input, interruption, failure };

  Kind kind = Kind::failure;
  std::string message;
};

using Reply = std::variant<Refusal, Done, Receipt, Located, std::vector<WantedFile>, Snapshot, Printed,
                           ClusterInfo, std::optional<RecipeFile>, Scaling>;

void send_request(const Channel& channel, const Request& request);
Request receive_request(const Channel& channel);
void send_reply(const Channel& channel, const Reply& reply);
/// Throws a Refusal as an InputError, an Interruption or a std::runtime_error.
Reply receive_reply(const Channel& channel);

/// Throws the message that a failed weft command printed, as an InputError.
[[noreturn]] void throw_complaint(std::string errors);

template <class Question>
typename Question::Reply ask(const Channel& channel, const Question& question) {
  send_request(channel, question);
  return std::get<typename Question::Reply>(receive_reply(channel));
}

}  // namespace weft::client
