#include "tests/site/pipelines/drawn_pipeline.hpp"

#include <random>
#include <vector>

#include <fmt/format.h>

namespace weft::test {
namespace {

constexpr std::string_view kStart = R"sh(#!/bin/bash
mkdir sub; export TOP=$PWD MARK="a b"
cat > job.sh <<'END'
#!/bin/bash
#SBATCH --kill-on-invalid-dep=yes --job-name=unnamed
me=$1 status=$2 child=$3; shift 3
echo "$me as ${SLURM_JOB_NAME%-*} [$SLURM_ARRAY_TASK_ID $SLURM_ARRAY_TASK_COUNT $SLURM_ARRAY_TASK_MAX] in .${PWD#$TOP} with $MARK, $EXTRA"
for other; do cat "$TOP/ended.${other/@/$SLURM_ARRAY_TASK_ID}"; done
if ((child)); then
  cd "$TOP"
  sbatch --parsable -J child -o "child$me.out" -d afterany:$SLURM_JOB_ID job.sh c$me 0 0 $me > child.$me
fi
echo "after $me" > "$TOP/ended.$me$SLURM_ARRAY_TASK_ID"
exit $((status == 1 ? SLURM_ARRAY_TASK_ID % 2 : status))
END
)sh";

constexpr std::string_view kEnd = R"sh(
srun -Q -d "afterany$(printf :%s "${ids[@]}")" true
for job in "${parents[@]}"; do [ ! -e child.$job ] || srun -Q -d afterany:$(<child.$job) true; done
for job in "${!ids[@]}"; do
  id=${ids[job]}
  squeue -h -r -t all -j $id -o "j$job %K %T" | sort
  if ! scontrol show job $id | grep -q ArrayJobId; then
    scontrol -o show job $id | grep -oE '(JobState|ExitCode)=[^ ]*' | xargs
    until sacct -X -n -P -j $id -o State,ExitCode | grep -v -e PENDING -e RUNNING; do sleep 1; done
  fi
  names+="s/[-.]$id\([._]\)/-J$job\1/;"
done
find . -name '*.out' | sed "$names" | sort
find . -name '*.out' -exec cat {} + | sort
)sh";

class PipelineDrawer {
 public:
  explicit PipelineDrawer(unsigned seed) : seed_(seed), random_(seed) {}

  std::string draw() {
    std::string script(kStart);
    for (std::size_t count = 2 + below(3); jobs_.size() < count;) script += next_job();
    return script + at_end_ + std::string(kEnd);
  }

 private:
  struct Job {
    bool is_array = false;
    /// Whatever happens to the others, it runs.
    bool is_sure = true;
  };
  struct Wait {
    std::string text;
    /// The jobs that have ended by the time that this one starts.
    std::string ended;
  };

  std::size_t below(std::size_t count) { return random_() % count; }
  std::string one_of(const std::vector<std::string>& texts) { return texts[below(texts.size())]; }

  Wait draw_term(bool is_array) {
    const std::size_t other = below(jobs_.size());
    const Job& job = jobs_[other];
    if (job.is_array && job.is_sure && is_array && below(2) == 0)
      return {fmt::format("aftercorr:${{ids[{}]}}", other), fmt::format(" j{}@", other)};
    // Slurm may take five minutes to see that a job that it has cancelled will never start.
    const std::string type =
        one_of({"afterok", "afterok", "afterany", "afternotok", job.is_sure ? "after" : "afterany"});
    const bool is_member = job.is_array && job.is_sure && below(3) == 0;
    Wait wait{fmt::format("{}:${{ids[{}]}}{}", type, other, is_member ? "_3" : "")};
    if (type == "afterok" || (type != "after" && job.is_sure))
      wait.ended = job.is_array ? fmt::format(" j{}3", other) : fmt::format(" j{}", other);
    return wait;
  }

  Wait draw_wait(bool is_array) {
    if (jobs_.empty() || below(6) == 0) return {};
    if (below(8) == 0) return {"singleton", jobs_[0].is_sure && !jobs_[0].is_array ? " j0" : ""};
    Wait first = draw_term(is_array);
    if (below(3) > 0) return first;
    const Wait second = draw_term(false);
    return below(3) == 0 && !first.text.starts_with("aftercorr")
               ? Wait{first.text + '?' + second.text}
               : Wait{first.text + ',' + second.text, first.ended + second.ended};
  }

  std::string draw_command(const std::string& flags, const std::string& arguments) {
    const std::string rest = one_of(
        {"job.sh " + arguments, "--kill-on-invalid-dep=yes --wrap \"bash $PWD/job.sh " + arguments + '"',
         "--kill-on-invalid-dep=yes <<END\n#!/bin/sh\nexec bash $PWD/job.sh " + arguments + "\nEND\n"});
    if (below(2) == 0) return fmt::format("$(sbatch --parsable {} {})", flags, rest);
    return fmt::format("$({{ $(which sbatch) {} 2>&1 {}\n}} | sed 's/^Submitted batch job //')", flags, rest);
  }

  std::string next_job() {
    const std::size_t number = jobs_.size();
    Job job{.is_array = below(4) == 0};
    const Wait wait = draw_wait(job.is_array);
    const std::size_t hold = below(10);
    const bool is_updated = hold == 0 && !wait.text.empty();
    const bool has_child = !job.is_array && below(6) == 0;
    std::string flags = fmt::format("-J n{}-s{} ", wait.text == "singleton" ? 0 : number, seed_);
    if (job.is_array) flags += one_of({"--array=2-3 ", "-a 2,3%1 "});
    if (hold < 3) flags += "-H ";
    flags += one_of({"--dependency=", "-d "}) + '"' + (is_updated ? "" : wait.text) + "\" ";
    flags += one_of({"", "", "-D sub", "--export=ALL,EXTRA=1", "--export TOP,PATH,EXTRA=2"}) + ' ';
    flags += one_of({"", "", job.is_array ? "-o %x.%A.%3a.out" : "-o job-%j.out"});
    const std::string status = one_of({"0", "0", "0", "1", "3"});
    std::string text =
        fmt::format("ids[{}]={}\n", number,
                    draw_command(flags, fmt::format("j{} {} {:d}{}", number, status, has_child, wait.ended)));
    if (has_child) text += fmt::format("parents+=(j{})\n", number);
    if (is_updated)
      text += fmt::format("scontrol update JobId=${{ids[{}]}} Dependency=\"{}\"\n", number, wait.text);
    // A job that Slurm has cancelled by itself cannot be released.
    if (hold < 3)
      at_end_ +=
          fmt::format("{} ${{ids[{}]}} 2> /dev/null\n", hold == 2 ? "scancel" : "scontrol release", number);
    job.is_sure = hold != 2 && wait.text.empty();
    jobs_.push_back(job);
    return text;
  }

  unsigned seed_;
  std::mt19937 random_;
  std::vector<Job> jobs_;
  std::string at_end_;
};

}  // namespace

std::string draw_pipeline(unsigned seed) { return PipelineDrawer(seed).draw(); }

}  // namespace weft::test
