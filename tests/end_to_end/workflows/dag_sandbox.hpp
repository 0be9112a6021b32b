#pragma once

#include "tests/support/sandbox.hpp"

namespace weft::test {

/// `say STATUS WORDS` adds its words to `ran` and exits with the status, or with 0 if `mended` exists.
/// say.sub runs it with $(say), once or as $(jobs) says. `meet NAME` succeeds only if two of it run at once.
class DagSandbox : public Sandbox {
 protected:
  void SetUp() override {
    // If the script named that file, a resume would run it again for that reason.
    write("say",
          "#!/bin/bash\ncd " + out("pwd") + "; echo \"${*:2}\" >> ran; ls | grep -q m.nded || exit $1\n");
    write("meet", "#!/bin/bash" + std::string(kShellFunctions) +
                      "touch here.$1; await '[ $(ls here.* | wc -l) = 2 ]'\n");
    write("say.sub", "executable = say\narguments = $(say)\nqueue $(jobs:1)\n");
    out("chmod +x say meet");
  }

  /// Returns the exit status, followed by what ran.
  std::string run(const std::string& dag, const std::string& flags = "--cores 1") const {
    write("x.dag", dag);
    return out(": > ran; code=0; weft run --history off x.dag " + flags +
               " >&2 || code=$?; echo $code $(cat ran)");
  }

  /// The lines of a node that runs say.sub.
  static std::string node(const std::string& name, const std::string& words, const std::string& jobs = "1") {
    return "JOB " + name + " say.sub\nVARS " + name + " say=\"" + words + "\" jobs=\"" + jobs + "\"\n";
  }
};

}  // namespace weft::test
