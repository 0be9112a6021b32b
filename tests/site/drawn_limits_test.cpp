// `sbatch --test-only` does not see most limits, so this test submits real jobs and lets slurmctld's
// scheduler judge. It leaves its accounts behind, so it needs a cluster of its own.

#include <set>

#include <fmt/format.h>

#include "base/text.hpp"
#include "tests/site/at_site.hpp"
#include "tests/site/drawn_site.hpp"

namespace weft::test {
namespace {

class DrawnLimits : public AtSite {
 protected:
  void load(const NodePool& pool, const std::vector<DrawnSite>& sites) const {
    std::vector<std::string> settings = pool.settings();
    settings.insert(
        settings.end(),
        {"PartitionName=main Nodes=node[1-3]", "AccountingStorageEnforce=associations,limits,qos,safe",
         "SchedulerParameters=default_queue_depth=5000,sched_interval=1,batch_sched_delay=1"});
    configure(settings);
    std::string qos;
    std::string associations;
    std::string partitions;
    for (const DrawnSite& site : sites) {
      qos += site.qos_commands;
      associations += site.association_commands;
      partitions += site.partition_command;
    }
    write("qos", qos);
    write("associations", associations);
    write("partitions", partitions);
    admin("sacctmgr --immediate < qos; sacctmgr --immediate < associations");
    admin("await 'scontrol show assoc_mgr accounts=" + sites.back().name +
          " | grep -q researcher'; scontrol < partitions");
  }

  static std::string sbatch_at(const DrawnSite& site) {
    return fmt::format("sbatch -A {0} -p {0} ", site.name);
  }

  static std::string submission_at(const DrawnSite& site, const std::string& flags) {
    return fmt::format(
        "mkdir {0}; echo {1} > {0}/flow.yaml; {2} --dag {0}/flow.yaml --dag-evaluations 0 {3} &> {0}/said || "
        "echo {0}\n",
        site.name, shell_quote(site.workflow), sbatch_at(site), flags);
  }

  /// Runs a few of the script's lines at a time, as each mostly waits for Slurm's daemons.
  std::set<std::string> lines_from(const std::string& script) const {
    write("script", script);
    const std::vector<std::string> lines = split(out(R"(xargs -r -P3 -d '\n' -n1 bash -c < script)"), '\n');
    return {lines.begin(), lines.end()};
  }

  /// Gives the sites where a job has started, once the scheduler has looked at every job.
  std::set<std::string> sites_with_a_started_job() const {
    admin(R"sh(sdiag --reset; await 'sleep 0.5; sdiag | grep -m1 "Total cycles" | grep -qv " [012]$"')sh");
    return lines_from("squeue -h -t CF,R -o %P");
  }

  std::string story_of(const DrawnSite& site) const {
    return fmt::format(
        "{}{}{}{}\n{}{}", site.partition_command, site.qos_commands, site.association_commands, site.workflow,
        read(site.name + "/said"),
        out("squeue -p " + site.name + " -O Name,State,Reason:30,TimeLimit,tres-alloc:60,NodeList"));
  }
};

TEST_F(DrawnLimits, WeftsRequestStartsWhereverAnyRequestCould) {
  constexpr std::size_t kSites = 200;
  // At these further sites weft submits nothing. They show that the smallest requests do start where they
  // can.
  constexpr std::size_t kControls = 12;
  std::mt19937 random(17);  // NOLINT(cert-msc32-c,cert-msc51-cpp): the same sites are wanted each time.
  NodePool pool;
  std::vector<DrawnSite> sites;
  std::string submissions;
  while (sites.size() < kSites + kControls) {
    sites.emplace_back(static_cast<int>(sites.size()), pool, random);
    submissions += submission_at(sites.back(), sites.size() > kSites ? "--test-only" : "");
  }
  load(pool, sites);
  const std::set<std::string> refused = lines_from(submissions);

  std::string plain_jobs;
  for (std::size_t index = 0; index < sites.size(); ++index) {
    if (index < kSites && !refused.contains(sites[index].name)) continue;
    for (const std::string& request : sites[index].smallest_requests())
      plain_jobs += sbatch_at(sites[index]) + request + " --wrap true &> /dev/null || true\n";
  }
  lines_from(plain_jobs);

  const std::set<std::string> started = sites_with_a_started_job();
  for (const DrawnSite& site : sites)
    EXPECT_NE(started.contains(site.name), refused.contains(site.name)) << story_of(site);
  RecordProperty("refused", static_cast<int>(refused.size()));
  EXPECT_GT(refused.size(), kSites / 10);
  EXPECT_LT(refused.size(), kSites / 2);
}

}  // namespace
}  // namespace weft::test
