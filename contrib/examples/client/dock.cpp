// Runs AutoDock on a cluster, and brings its logs home. Started again with the same name, it takes up that
// job.
#include <iostream>

#include <weft/client/client.hpp>

using namespace weft::client;

int main(int count, char** words) try {
  if (count < 4) throw std::invalid_argument("usage: dock HOST NAME FILE...");
  Client cluster({words[1]},
                 [](const Progress& job) { std::cerr << job.name << ": " << to_text(job.state) << '\n'; });
  std::optional<Progress> job = cluster.find(words[2]);
  if (!job)
    job = cluster.submit({.name = words[2], .program = "autodock", .inputs = {words + 3, words + count}});
  const Progress end = cluster.wait(*job);
  for (const std::string& file : end.fetched) std::cout << file << '\n';
  for (const Failure& failure : end.run.failures)
    std::cout << failure.task << " failed: " << failure.cause << '\n';
  return end.state == State::succeeded ? 0 : 1;
} catch (const std::exception& mistake) {
  std::cerr << mistake.what() << '\n';
  return 2;
}
