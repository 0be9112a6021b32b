#include "shims/commands.hpp"
#include "shims/options.hpp"
#include "shims/real_command.hpp"
#include "shims/streams.hpp"

namespace weft::shims {

// Workflow tools ask for the default partition, which a machine without Slurm must have too.
int run_sinfo(const os::Arguments& arguments) {
  if (has_real("sinfo")) become_real("sinfo", arguments);
  constexpr auto kOptions = std::to_array<Options::Spec>(
      {{"all", 'a', sbatch::Takes::nothing}, {"format", 'o'}, {"noheader", 'h', sbatch::Takes::nothing}});
  const Options options(kOptions, arguments);
  if (options.find("format") != "%P") become_real("sinfo", arguments);
  print(options.has("noheader") ? "local*\n" : "PARTITION\nlocal*\n");
  return 0;
}

}  // namespace weft::shims
