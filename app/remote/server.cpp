#include "app/remote/server.hpp"

#include <array>
#include <csignal>

#include <fmt/core.h>
#include <poll.h>
#include <unistd.h>

#include "app/remote/received_job.hpp"
#include "app/sites/cluster_description.hpp"
#include "app/status/run_lookup.hpp"
#include "app/status/run_results.hpp"
#include "base/os/host.hpp"

namespace weft::app {
namespace {

/// Runs a weft command, and sends the client what it prints, until it ends or the client leaves.
int relay_weft(const client::Channel& channel, os::Arguments command) {
  command.insert(command.begin(), os::this_program());
  std::array pipes{os::make_pipe(), os::make_pipe()};
  const os::Fd no_input = os::memory_file();
  const pid_t child = os::spawn(
      command,
      {.input = no_input.get(), .output = pipes[0].write_end.get(), .errors = pipes[1].write_end.get()});
  for (os::Pipe& pipe : pipes) pipe.write_end.close();
  std::array<pollfd, 3> watched{
      {{pipes[0].read_end.get(), POLLIN}, {pipes[1].read_end.get(), POLLIN}, {STDIN_FILENO, POLLIN}}};
  while (watched[0].fd >= 0 || watched[1].fd >= 0) {
    if (poll(watched.data(), watched.size(), -1) < 0) continue;
    if (watched[2].revents != 0) {
      kill(child, SIGTERM);
      break;
    }
    std::array<std::string, 2> printed;
    for (const std::size_t stream : {0U, 1U}) {
      if (watched.at(stream).revents == 0) continue;
      std::string& chunk = printed.at(stream);
      chunk.resize(1U << 16U);
      chunk.resize(std::max<ssize_t>(read(watched.at(stream).fd, chunk.data(), chunk.size()), 0));
      if (chunk.empty()) watched.at(stream).fd = -1;
    }
    send_reply(channel, client::Printed{printed[0], printed[1]});
  }
  return os::wait_for(child).code;
}

struct RequestHandler {
  client::Reply operator()(const client::Enquire& question) const {
    return ReceivedJob(question.job).receipt_for(question.round);
  }
  client::Reply operator()(const client::Submit& order) const { return ReceivedJob(order.job).submit(order); }
  client::Reply operator()(const client::Follow& question) const { return snapshot_of(question); }
  client::Reply operator()(const client::Describe& /*question*/) const {
    return describe_this_cluster(*observer);
  }
  client::Reply operator()(const client::FindRecipe& question) const {
    return recipe_on_this_cluster(question.name);
  }
  client::Reply operator()(const client::Measure& question) const {
    return scaling_in(find_run(question.run));
  }
  client::Reply operator()(const client::Invoke& order) const {
    return client::Printed{.exit_status = relay_weft(channel, order.arguments)};
  }

  client::Reply operator()(const client::Locate& question) const {
    const RunFolder run = find_run(question.typed);
    return client::Located{run.path(), journalled_status(run).name};
  }

  client::Reply operator()(const client::Deliver& delivery) const {
    const os::Path work = ReceivedJob(delivery.job).work();
    std::error_code failure;
    std::filesystem::create_directories(work, failure);
    if (failure)
      throw InputError(fmt::format("cannot make {} on the cluster: {}", work.native(), failure.message()));
    for (const auto& [name, text] : delivery.texts) os::replace_file(work / name, text);
    const std::vector<client::WantedFile> wanted = wanted_in(work, delivery.files);
    send_reply(channel, wanted);
    receive_files(channel, wanted, work);
    return client::Done{};
  }

  client::Reply operator()(const client::Fetch& order) const {
    const os::Path folder = os::Path(journalled_status(RunFolder(order.run)).workflow_file).parent_path();
    send_reply(channel, client::Done{});
    send_files(channel, order.files, [&](const std::string& name) { return folder / name; });
    return client::Done{};
  }

  client::Reply operator()(const client::Remove& order) const {
    ReceivedJob(order.job).remove();
    return client::Done{};
  }

  client::Channel channel;
  Observer* observer;
};

client::Reply answer(const client::Channel& channel, const client::Request& request, Observer& observer) try {
  return std::visit(RequestHandler{channel, &observer}, request);
} catch (const client::ChannelClosed&) {
  throw;
} catch (const InputError& mistake) {
  return client::Refusal{client::Refusal::Kind::bad_input, mistake.what()};
} catch (const client::Interruption& interruption) {
  return client::Refusal{client::Refusal::Kind::interruption, interruption.what()};
} catch (const std::exception& failure) {
  return client::Refusal{client::Refusal::Kind::failure, os::host_name() + ": " + failure.what()};
}

}  // namespace

void serve_client(Observer& observer) try {
  std::filesystem::current_path(os::variable("HOME").value_or("."));
  const std::string greeting =
      fmt::format("{}{} (version {})\n", client::kGreeting, client::kProtocol, WEFT_VERSION);
  os::write_all(STDOUT_FILENO, greeting, "standard output");
  for (const client::Channel channel;;)
    send_reply(channel, answer(channel, receive_request(channel), observer));
} catch (const client::ChannelClosed&) {
  return;
}

}  // namespace weft::app
