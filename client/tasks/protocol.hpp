#pragma once

#include <map>
#include <variant>

#include "client/ssh/transfer.hpp"
#include "weft/model/cluster_info.hpp"
#include "weft/status/scaling.hpp"
#include "weft/tasks/progress.hpp"
#include "weft/tasks/recipe_file.hpp"

// What a client asks of `weft remote`. Asking any of it twice does no harm, so a dropped connection is mended
// by asking again. A job is named by its folder there, which holds its files in work/ and its run in run/.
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

struct Snapshot {
  /// False if the folder holds no run.
  bool exists = false;
  RunState state = RunState::pending;
  Tally tally;
  std::uint64_t journal_size = 0;
  /// The outputs of the tasks that have succeeded. Left out while it runs and its journal has the size that
  /// was known.
  std::vector<FileStamp> results;
};

/// Has this round been submitted? A job's first round starts its run, and each later one resumes it.
struct Enquire {
  using Reply = Receipt;
  std::string job;
  int round = 1;
};

/// The files that the reply wants follow it, and then a second reply, Done.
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

/// A run that was started there, by its folder or job id.
struct Locate {
  using Reply = Located;
  std::string typed;
};

struct Follow {
  using Reply = Snapshot;
  std::string run;
  std::uint64_t known_journal_size = 0;
  // Patterns of more results.
  std::vector<std::string> once_succeeded;
  std::vector<std::string> at_once;
};

/// The files follow the reply, and then a second one.
struct Fetch {
  using Reply = Done;
  std::string run;
  std::vector<WantedFile> files;
};

/// A piece of what a command prints, or its end.
struct Printed {
  std::string output;
  std::string errors;
  std::optional<int> exit_status;
};

/// Runs weft in the home folder. Replies come until one has its exit status.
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

struct Measure {
  using Reply = Scaling;
  std::string run;
};

/// Refused while its run is going.
struct Remove {
  using Reply = Done;
  std::string job;
};

using Request = std::variant<Enquire, Deliver, Submit, Locate, Follow, Fetch, Invoke, Describe, FindRecipe,
                             Measure, Remove>;

/// In place of any reply.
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

/// What a weft command printed before it failed, as an InputError.
[[noreturn]] void throw_complaint(std::string errors);

template <class Question>
typename Question::Reply ask(const Channel& channel, const Question& question) {
  send_request(channel, question);
  return std::get<typename Question::Reply>(receive_reply(channel));
}

}  // namespace weft::client
