#include <unistd.h>

#include "tests/support/sandbox.hpp"

namespace weft::test {
namespace {

using ::testing::EndsWith;

class Modules : public Sandbox {
 protected:
  void SetUp() override {
    if (sh("test -r /etc/profile.d/modules.sh").code != 0) GTEST_SKIP() << "it needs environment-modules";
    write("modules/tool/1", "#%Module\nsetenv TOOL one\n");
    write("modules/tool/2", "#%Module\nsetenv TOOL two\n");
  }

  static constexpr const char* kUse = "export MODULEPATH=$PWD/modules";
};

TEST_F(Modules, AreLoadedOnlyForTheirTask) {
  write("flow.yaml", R"(
tasks:
  with: {modules: [tool/1], run: echo "with=$TOOL" >> ran}
  without: {after: with, run: echo "without=$TOOL" >> ran}
)");
  EXPECT_EQ(rerun_after(kUse), "with=one without=");
}

TEST_F(Modules, AnotherVersionRunsTheTaskAgain) {
  write("flow.yaml", "tasks: {a: {modules: [tool/1], run: echo $TOOL >> ran}}");
  EXPECT_EQ(rerun_after(kUse), "one");
  EXPECT_EQ(rerun_after(kUse), "");
  EXPECT_EQ(rerun_after(std::string(kUse) + "; sed -i s,tool/1,tool/2, flow.yaml"), "two");
}

TEST_F(Modules, AMissingOneFailsTheTask) {
  write("flow.yaml", "tasks: {a: {modules: [tool/1, absent], run: touch ran}}");
  EXPECT_THAT(sh(std::string(kUse) + "; weft run flow.yaml").output,
              HasSubstr("cannot load the modules tool/1 absent"));
  EXPECT_FALSE(exists("ran"));
}

/// Has a channel in a folder, with two versions of a package whose program `greet` prints its version.
class Conda : public Sandbox {
 protected:
  void SetUp() override {
    if (sh("type -P micromamba").code != 0) GTEST_SKIP() << "it needs micromamba";
    write("settings", R"(
unset "${!CONDA@}" "${!MAMBA@}"
export HOME=$PWD/home XDG_CACHE_HOME=$PWD/cache MAMBA_ROOT_PREFIX=$PWD/mamba MAMBA_OFFLINE=true MAMBA_NO_RC=true
)");
    out(R"(
mkdir -p home channel/noarch package/{bin,info,etc/conda/activate.d}
echo 'export GREETING=hello' > package/etc/conda/activate.d/greet.sh
printf '%s\n' bin/greet etc/conda/activate.d/greet.sh > package/info/files
for version in 1 2; do
  printf '#!/bin/sh\necho "$GREETING-%s"\n' $version > package/bin/greet
  chmod +x package/bin/greet
  jq -n --arg version $version '{name: "greet", $version, build: "0", build_number: 0, depends: [],
                                 subdir: "noarch", noarch: "generic"}' | tee -a records > package/info/index.json
  tar -C package -cjf channel/noarch/greet-$version-0.tar.bz2 info bin etc
done
jq -s '{info: {subdir: "noarch"}, packages: INDEX("greet-\(.version)-0.tar.bz2")}' records > channel/noarch/repodata.json
echo "{channels: ['$PWD/channel', nodefaults], dependencies: [greet=1]}" > env.yml
)");
  }

  std::string ran_after(const std::string& change) const { return rerun_after(". ./settings; " + change); }
};

TEST_F(Conda, ANamedEnvironmentIsActivated) {
  write("flow.yaml", "tasks: {a: {conda: tools, run: greet >> ran}}");
  EXPECT_EQ(ran_after("micromamba create -qy -n tools -f env.yml >&2"), "hello-1");
}

TEST_F(Conda, AnInstallationInAFolderRunsItsTasksAgain) {
  write("flow.yaml", "tasks: {a: {conda: my tools, run: greet >> ran}}");
  EXPECT_EQ(ran_after("micromamba create -qy -p './my tools' -f env.yml >&2"), "hello-1");
  EXPECT_EQ(ran_after("true"), "");
  EXPECT_EQ(
      ran_after("sed -i s/greet=1/greet=2/ env.yml; micromamba install -qy -p './my tools' -f env.yml >&2"),
      "hello-2");
}

TEST_F(Conda, AFileIsMadeOnceForEachOfItsVersions) {
  write("flow.yaml", "tasks: {a: {conda: env.yml, foreach: {i: [1, 2]}, run: greet >> ran}}");
  EXPECT_EQ(ran_after("true"), "hello-1 hello-1");
  EXPECT_EQ(status()["tasks"].size(), 3);
  EXPECT_EQ(ran_after("true"), "");
  EXPECT_EQ(ran_after("sed -i s/greet=1/greet=2/ env.yml"), "hello-2 hello-2");
  EXPECT_EQ(ran_after("sed -i s/greet=2/greet=1/ env.yml; rm -r channel mamba"), "hello-1 hello-1");
}

TEST_F(Conda, ForcingItsPreparationTakesNewerPackages) {
  write("flow.yaml", "tasks: {a: {conda: env.yml, run: greet >> ran}}");
  EXPECT_EQ(ran_after("sed -i s/greet=1/greet/ env.yml; cp channel/noarch/repodata.json both;\n"
                      "jq 'del(.packages.\"greet-2-0.tar.bz2\")' both > channel/noarch/repodata.json"),
            "hello-1");
  EXPECT_EQ(ran_after("cp both channel/noarch/repodata.json; rm -rf mamba/pkgs/cache"), "");
  const std::string run = ". ./settings; : > ran; weft run flow.yaml ";
  EXPECT_EQ(out(run + "--force prepare-env >&2; cat ran"), "hello-2");
  EXPECT_EQ(ran_after("true"), "");
  EXPECT_EQ(out(run + ">&2; cat ran"), "hello-2");
  EXPECT_EQ(sh("rm -r channel mamba; " + run + "--force prepare-env").code, 1);
  EXPECT_EQ(out(run + ">&2; cat ran"), "hello-2");
}

TEST_F(Conda, ADryRunMakesNothing) {
  write("flow.yaml", "tasks: {a: {conda: env.yml, run: greet}}");
  EXPECT_THAT(out(". ./settings; weft run flow.yaml --dry-run"), HasSubstr("prepare-env"));
  EXPECT_FALSE(exists(".weft-software"));
}

TEST_F(Conda, ADeletedEnvironmentIsMadeAgainAsAdvised) {
  write("flow.yaml", "tasks: {a: {conda: env.yml, run: greet >> ran}}");
  ran_after("true");
  EXPECT_THAT(sh(". ./settings; rm -r .weft-software/conda-*;\n"
                 "sed -i 's/greet/greet again/' flow.yaml; weft run flow.yaml --resume")
                  .output,
              HasSubstr("/.weft-software, and resume"));
  EXPECT_EQ(ran_after("rm -r .weft-software"), "hello-1");
}

TEST_F(Conda, TheEnvironmentIsNotListedAmongTheInputs) {
  write("data", "");
  write("sub/flow.yaml",
        "tasks: {a: {conda: ../env.yml, inputs: ../data, run: cat $WEFT_INPUTS | wc -l >> ../ran}}");
  write("flow.yaml", R"(
tasks:
  file: {conda: env.yml, inputs: data, run: cat $WEFT_INPUTS >> ran}
  folder: {conda: ./tools, inputs: data, run: cat $WEFT_INPUTS >> ran}
  name: {conda: named, run: cat $WEFT_INPUTS >> ran}
  sub: {workflow: sub/flow.yaml}
)");
  EXPECT_EQ(ran_after("for place in '-p ./tools' '-n named'; do\n"
                      "micromamba create -qy $place -f env.yml >&2; done"),
            "1 data data");
}

TEST_F(Conda, AMissingEnvironmentFailsTheTask) {
  write("flow.yaml", "tasks: {a: {conda: absent, run: touch ran}}");
  EXPECT_THAT(sh(". ./settings; weft run flow.yaml").output, HasSubstr("conda environment"));
  EXPECT_FALSE(exists("ran"));
}

/// Has two images as folders: `small` has only BusyBox, and `image` has bash too. Workflows are in a folder
/// of their own, and a container sees nothing of the host but what weft mounts.
class Containers : public Sandbox {
 protected:
  void SetUp() override {
    // Mounting a SIF file needs FUSE, which not every machine offers, so Apptainer unpacks it.
    write("settings", R"(
export HOME=$PWD/home TMPDIR=$PWD/tmp XDG_STATE_HOME=$PWD/home XDG_CONFIG_HOME=$PWD/home
export PATH=$PWD/bin:$PATH:/opt/weft-apptainer/bin APPTAINER_NO_MOUNT=tmp,home,cwd APPTAINER_UNSQUASH=1
cd 'my, work'
)");
    if (sh("PATH=$PATH:/opt/weft-apptainer/bin; type -P apptainer && type -P busybox").code != 0)
      GTEST_SKIP() << "it needs contrib/install-packages --lint";
    // Another user may be unable to reach the build folder.
    out(R"sh(
mkdir -p bin home tmp 'my, work' small/{bin,dev,etc,proc,sys,tmp}
cp "$(type -P weft)" bin
cp "$(type -P busybox)" small/bin
for name in cat echo false sh sleep touch; do ln -s busybox small/bin/$name; done
touch small/etc/{passwd,group}
echo inside > small/etc/mark
cp -a small image
cp "$(type -P bash)" image/bin
cp --parents $(ldd image/bin/bash | grep -o '/[^ ]*') image
)sh");
    if (const os::Captured tried = sh(as_user("apptainer exec ../small echo")); tried.code != 0)
      GTEST_SKIP() << "Apptainer cannot run here: " << tried.errors;
  }

  /// Gives a script that runs `script` in the workflow's folder. For root, Apptainer needs capabilities that
  /// a container or a CI machine may lack, so `nobody` runs it instead.
  std::string as_user(const std::string& script) const {
    write("script", std::string(kShellFunctions) + ". ./settings\n" + script);
    return geteuid() != 0 ? "bash -e script"
                          : "chown -hR 65534:65534 .\n"
                            "setpriv --reuid 65534 --regid 65534 --clear-groups bash -e script";
  }

  void write_flow(std::string_view text) const { write("my, work/flow.yaml", text); }
  std::string printed_by(const std::string& task) const {
    return out(as_user("weft run flow.yaml >&2; weft logs " + task));
  }
};

TEST_F(Containers, ATaskSeesItsOwnPathsOnly) {
  write("far away/input", "outside\n");
  write("unnamed/file", "");
  write_flow(R"(
defaults: {container: ../image}
tasks:
  first: {outputs: $WEFT_LOCAL/file, run: echo local > "$WEFT_LOCAL/file"}
  second:
    inputs: [../far away/input, $WEFT_LOCAL/file]
    outputs: ../new/folder/output
    run: |
      test ! -e ../unnamed/file
      cat /etc/mark '../far away/input' "$WEFT_LOCAL/file" > ../new/folder/output
)");
  printed_by("second");
  EXPECT_EQ(read("new/folder/output"), "inside\noutside\nlocal\n");
}

TEST_F(Containers, LinksAmongTheInputsLeadToTheirFiles) {
  for (const std::string name : {"a", "b", "c", "d"}) write("disk/" + name + "/file", name);
  write_flow(R"(
tasks:
  a:
    container: ../image
    inputs: [link, matches/*.txt, folder, data/file]
    run: cat link matches/*.txt folder/deep/link data/file
)");
  out(R"(
ln -s disk scratch
mkdir between
ln -s ../disk/a/file between/link
cd 'my, work'
mkdir -p matches folder/deep
ln -s ../between/link link
ln -s ../../disk/b/file matches/b.txt
ln -s "$OLDPWD/disk/c/file" folder/deep/link
ln -s ../scratch/d data
)");
  EXPECT_THAT(printed_by("a"), EndsWith("abcd"));
}

TEST_F(Containers, ListsOfFilesWorkInside) {
  write("my, work/a 1.txt", "one\n");
  write("my, work/a 2.txt", "two\n");
  write_flow(
      R"(tasks: {a: {container: ../image, inputs: {parts: ['*.txt']}, run: 'cat "${parts[@]}" $WEFT_INPUTS'}})");
  EXPECT_THAT(printed_by("a"), EndsWith("one\ntwo\na 1.txt\na 2.txt"));
}

TEST_F(Containers, ATasksVariablesOverrideTheImages) {
  // Apptainer sets a caller's variables when it comes to the second of these files, which every build adds.
  write("image/.singularity.d/env/90-environment.sh", "export MODE=image OTHER=image\n");
  write("image/.singularity.d/env/99-base.sh", "\n");
  write_flow(R"(
tasks:
  a:
    container: ../image
    env: {MODE: 'a "b", `c`', LD_LIBRARY_PATH: /mine}
    run: echo "$MODE $OTHER ${LD_LIBRARY_PATH%%:*}"
)");
  out("chmod +x image/.singularity.d/env/*");
  EXPECT_THAT(printed_by("a"), EndsWith(R"(a "b", `c` image /mine)"));
}

TEST_F(Containers, AnImageWithoutBashUsesSh) {
  write_flow(R"(
defaults: {container: ../small}
tasks:
  plain: {run: cat /etc/mark > mark}
  pipe: {run: false | cat}
  array: {inputs: {all: [flow.yaml]}, run: echo}
)");
  EXPECT_THAT(sh(as_user("weft run flow.yaml")).output,
              AllOf(HasSubstr("pipe failed"), HasSubstr("needs bash")));
  EXPECT_EQ(read("my, work/mark"), "inside\n");
}

TEST_F(Containers, TheExitStatusIsTheCommands) {
  write_flow("tasks: {a: {container: ../image, run: exit 7}}");
  EXPECT_THAT(sh(as_user("weft run flow.yaml")).output, HasSubstr("exit status 7"));
}

TEST_F(Containers, AStoppedRunLeavesNothingRunning) {
  write_flow(R"(
tasks:
  a:
    container: ../image
    run: |
      (trap '' TERM; touch ignores; exec sleep 300) &
      echo $! $$ > pids
      touch started
      wait
)");
  out(as_user(R"(
weft run flow.yaml &
await test -e started -a -e ignores
kill $!
wait $! || true
for pid in $(cat pids); do await gone $pid; done
)"));
}

TEST_F(Containers, AShellOpensInside) {
  write_flow(
      "tasks: {a: {container: ../image, run: cat /etc/mark}, b: {container: ../small, run: cat /etc/mark}}");
  printed_by("a");
  for (const std::string task : {"a", "b"})
    EXPECT_THAT(out(as_user("echo run | setsid --wait weft shell " + task)), HasSubstr("inside"));
}

TEST_F(Containers, ADefinitionIsBuiltOnceForEachVersionOfItsFiles) {
  write("my, work/tools.def", "Bootstrap: localimage\nFrom: ../image\n%files\n  mark /etc/mark\n");
  write("my, work/mark", "built\n");
  write_flow("tasks: {a: {container: tools.def, foreach: {i: [1, 2]}, run: cat /etc/mark >> ran}}");
  if (const os::Captured tried =
          sh(as_user("apptainer build ../trial.sif tools.def; apptainer exec ../trial.sif echo"));
      tried.code != 0)
    GTEST_SKIP() << "Apptainer cannot build here: " << tried.errors;
  out(as_user("weft run flow.yaml; weft run flow.yaml"));
  EXPECT_THAT(out(as_user("weft logs prepare-tools")), Not(HasSubstr("Build complete")));
  EXPECT_EQ(read("my, work/ran"), "built\nbuilt\nbuilt\nbuilt\n");
  EXPECT_EQ(out(as_user(
                "echo new > mark; : > ran; for _ in 1 2; do weft run flow.yaml --resume >&2; done; cat ran")),
            "new\nnew");
}

}  // namespace
}  // namespace weft::test
