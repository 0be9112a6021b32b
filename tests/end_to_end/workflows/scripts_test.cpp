#include "tests/support/sandbox.hpp"

namespace weft::test {
namespace {

class Scripts : public Sandbox {
 protected:
  void write_script(const std::string& directives, const std::string& keys = "") const {
    write("job.sh", "#!/bin/bash\n" + directives + "\n");
    write("flow.yaml", "defaults: {memory: 7}\ntasks: {t: {script: job.sh" + keys + "}}");
  }

  void run_array() const {
    write("my job.sh", R"(#!/bin/sh
#SBATCH -J "two words" --array=1-5:2%1 -o logs/%x-%2a.out -e logs/%j.err
mkdir busy; echo "$1|$2|$SLURM_ARRAY_TASK_ID"; echo oh >&2; sleep 0.1; rmdir busy
)");
    write("flow.yaml",
          R"sh(tasks: {t: {script: [my job.sh, $word, "$(date) `x` $$HOME"], env: {word: a  b}}})sh");
    out("weft run --cores 3 flow.yaml");
  }
};

TEST_F(Scripts, TheirDirectivesGiveTheirNeeds) {
  const std::vector<std::tuple<std::string, std::string, std::string>> cases{
      {"#SBATCH -c4 --mem=2GB -t 1:30 # why", "", "[1,4,2048,0,90]"},
      {"#SBATCH --ntasks=8 --ntasks-per-node=4\n#SBATCH --cpus-per-task 2 --mem-per-cpu=100", "",
       "[2,8,800,0,null]"},
      {"#SBATCH -N2 -n5 --gpus=3 --time=1-0", "", "[2,3,7,2,86400]"},
      {"#SBATCH --gres=gpu:2 --cpus-per-gpu=3 --mem-per-gpu=1G", "", "[1,6,2048,2,null]"},
      {"##SBATCH -c9\n#SBATCH -c2\ntrue\n#SBATCH -c8", "", "[1,2,7,0,null]"},
      {"#SBATCH -c2 -t 5", ", cores: 3, timeout: 1s", "[1,3,7,0,1]"}};
  for (const auto& [directives, keys, needs] : cases) {
    write_script(directives, keys);
    EXPECT_EQ(out("weft check --tasks flow.yaml | jq -c '.task_list[0] | [.nodes, .cores, .memory_bytes / "
                  "1048576, .gpus, .timeout] '"),
              needs)
        << directives;
  }
}

TEST_F(Scripts, ADirectiveThatCannotBeHonouredIsNamed) {
  const std::vector<std::tuple<std::string, int, std::string>> cases{
      {"#SBATCH --dependency=afterok:1", 2, "job.sh:2: weft cannot honour --dependency"},
      {"#SBATCH --cpus-per-tusk=1", 2, "did you mean 'cpus-per-task'?"},
      {"#SBATCH --tim=1", 2, "--tim is ambiguous: --time, --time-min"},
      {"#SBATCH hetjob", 2, "hetjob"},
      {"#SBATCH -t 2h", 2, "--time: '2h' is not a time"},
      {"#SBATCH -p big --mail-type=END", 0, "only --dag-mode=jobs honours its --mail-type;"},
      {"#SBATCH -L 'a|b'", 2, "cannot choose among licences"},
      {"#SBATCH --gres=gpu:a100:1,gpu:v100:1", 2, "only one type of GPU"},
      {" #SBATCH -c2", 0, "indented"}};
  for (const auto& [directives, code, words] : cases) {
    write_script(directives);
    const os::Captured result = sh("weft check flow.yaml");
    EXPECT_EQ(result.code, code) << directives;
    EXPECT_THAT(result.errors, HasSubstr(words));
  }
  EXPECT_THAT(sh("sed -i 's/$/\\r/' job.sh; weft check flow.yaml").errors, HasSubstr("Windows line ends"));
}

TEST_F(Scripts, EachMemberOfAnArrayWritesItsOwnFiles) {
  run_array();
  EXPECT_EQ(read("logs/two words-03.out"), "a  b|$(date) `x` $HOME|3\n");
  EXPECT_EQ(out("cat logs/0.t.[135].err | xargs"), "oh oh oh");
}

TEST_F(Scripts, TasksThatNameOneFileGetOneEach) {
  write("job.sh",
        "#!/bin/sh\n#SBATCH -a 1-2 -o out.txt -e err-%a\necho $s$SLURM_ARRAY_TASK_ID; echo $s >&2\n");
  write("flow.yaml", "tasks: {t: {foreach: {s: [a, b]}, script: job.sh}}");
  const std::string run = "weft run flow.yaml ";
  const std::string show = " >&2; grep . out* err* | xargs";
  const std::string files =
      "out.t.a.1.txt:a1 out.t.a.2.txt:a2 out.t.b.1.txt:b1 out.t.b.2.txt:b2 "
      "err-1.t.a.1:a err-1.t.b.1:b err-2.t.a.2:a err-2.t.b.2:b";
  EXPECT_EQ(out(run + show), files);
  EXPECT_EQ(out(run + "--only t.a.1" + show), files);
}

TEST_F(Scripts, AFileKeepsItsNameIfNothingCanBeLost) {
  write("apart.sh", "#!/bin/sh\n#SBATCH -o log -e /dev/null\necho $i\n");
  write("joint.sh", "#!/bin/sh\n#SBATCH -o log --open-mode=append\necho $i\n");
  write("flow.yaml", R"(
defaults: {foreach: {i: 1..2}}
tasks: {apart: {script: apart.sh, dir: d$i}, joint: {script: joint.sh}}
)");
  EXPECT_EQ(out("weft run flow.yaml >&2; sort log | cat d1/log d2/log - | xargs"), "1 2 1 2");
}

TEST_F(Scripts, AChangedScriptRunsAgain) {
  run_array();
  EXPECT_THAT(sh("echo 'echo why >&2; exit 4' >> 'my job.sh'; weft run --resume flow.yaml").output,
              HasSubstr("| why"));
}

TEST_F(Scripts, LocalGpusAreEachOneTasksAtATime) {
  write("flow.yaml", R"(
tasks:
  gpu: {foreach: {i: 1..6}, gpus: 1, run: 'mkdir $CUDA_VISIBLE_DEVICES; sleep 0.1; rmdir $CUDA_VISIBLE_DEVICES; echo $CUDA_VISIBLE_DEVICES >> used'}
  cpu: {run: 'test -z "$CUDA_VISIBLE_DEVICES"'}
)");
  EXPECT_EQ(out("CUDA_VISIBLE_DEVICES=5,7 weft run --cores 4 flow.yaml >&2; sort -u used"), "5\n7");
}

TEST_F(Scripts, AnArrayKnowsItsBounds) {
  write("job.sh",
        "#!/bin/bash -u\n#SBATCH -a 2-6:2\necho $SLURM_ARRAY_TASK_COUNT $SLURM_ARRAY_TASK_MIN "
        "$SLURM_ARRAY_TASK_MAX $SLURM_ARRAY_TASK_STEP $SLURM_ARRAY_JOB_ID > seen\n");
  write("flow.yaml", "tasks: {t: {script: job.sh}}");
  EXPECT_EQ(out("weft run flow.yaml >&2; cat seen"), "3 2 6 2 0");
}

TEST_F(Scripts, AWindowsLineEndAfterTheDirectivesIsRefused) {
  write("flow.yaml", "tasks: {t: {script: job.sh}}");
  write("job.sh", "#!/bin/bash\ntrue\nmkdir res\r\n");
  EXPECT_THAT(sh("weft check flow.yaml").errors, HasSubstr("job.sh:3: it has Windows line ends"));
}

TEST_F(Scripts, AScriptHasAJobIdOfItsOwnWithoutSlurm) {
  write("scratch/other/file", "");
  write("job.sh",
        "#!/bin/sh\nmkdir scratch/$SLURM_JOB_ID && echo $SLURM_JOB_ID >> ids && rm -rf "
        "scratch/$SLURM_JOB_ID\n");
  write("flow.yaml", "tasks: {t: {foreach: {i: 1..3}, script: job.sh}}");
  EXPECT_EQ(out("weft run flow.yaml >&2; sort -u ids | wc -l; ls scratch"), "3\nother");
}

}  // namespace
}  // namespace weft::test
