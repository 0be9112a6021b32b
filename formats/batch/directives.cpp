#include "formats/batch/directives.hpp"

#include <fmt/ranges.h>

#include "base/suggest.hpp"
#include "base/text.hpp"
#include "formats/syntax/words.hpp"
#include "slurm/syntax/command_line.hpp"
#include "slurm/syntax/known_options.hpp"

namespace weft::formats {

namespace {

void require_honoured(const std::string& name) {
  const std::string typed = (name.size() == 1 ? "-" : "--") + one_line(name);
  if (const sbatch::KnownOption* const option = sbatch::find_option(name)) {
    if (option->in_script != sbatch::InScript::refused) return;
    throw InputError(fmt::format("weft cannot honour {}{}", typed,
                                 name == "dependency" ? "; say what it waits for in the workflow" : ""));
  }
  std::vector<std::string_view> names;
  std::vector<std::string_view> fitting;
  for (const sbatch::KnownOption& option : sbatch::kKnownOptions) {
    if (option.of == sbatch::Of::srun) continue;
    names.push_back(option.name);
    if (name.size() > 1 && option.name.starts_with(name)) fitting.push_back(option.name);
  }
  if (fitting.size() > 1)
    throw InputError(fmt::format("{} is ambiguous: --{}", typed, fmt::join(fitting, ", --")));
  throw InputError(fmt::format("{} is not an option of sbatch's own{}", typed, suggestion(name, names)));
}

}  // namespace

Directives::Directives(std::string_view text, const std::string& source, For use)
    : source_(&source), use_(use) {
  constexpr std::string_view kMark = "#SBATCH";
  bool is_past_header = false;
  std::optional<int> foreign_line;
  for_each_line(text, [&](std::string_view line, int number) {
    is_past_header |= !line.empty() && !line.starts_with('#');
    if (!is_past_header && (line.starts_with("#PBS ") || line.starts_with("#BSUB ")))
      foreign_line = foreign_line.value_or(number);
    if (!line.starts_with(kMark)) return true;
    // As in sbatch, an indented line is a comment.
    const bool is_indented = line.data() != text.data() && line.data()[-1] != '\n';
    if (is_past_header || is_indented) {
      stray_line_ = stray_line_.value_or(number);
    } else {
      add(line.substr(kMark.size()), number);
    }
    return true;
  });
  if (foreign_line && !has("ignore-pbs"))
    throw FileError(source, *foreign_line,
                    "sbatch reads #PBS and #BSUB lines, but weft does not; write them as #SBATCH, or add "
                    "#SBATCH --ignore-pbs");
}

void Directives::set(const std::string& name, const std::string& value, int line) {
  const auto is_among = [&](std::initializer_list<std::string_view> names) {
    return std::ranges::count(names, name) > 0;
  };
  if (use_ == For::task || !is_among({"begin", "dependency", "hold", "wrap"})) require_honoured(name);
  // As in sbatch, the command line's way of asking for memory replaces the script's.
  if (line == 0 && is_among({"mem", "mem-per-cpu", "mem-per-gpu"})) {
    for (const char* other : {"mem", "mem-per-cpu", "mem-per-gpu"}) all_.erase(other);
  }
  if (is_among({"requeue", "no-requeue"})) all_.erase(name == "requeue" ? "no-requeue" : "requeue");
  all_[name] = {value, line};
}

void Directives::add(std::string_view words, int line) try {
  const sbatch::CommandLine options(quoted_words(words, "\"'"));
  if (options.script == "hetjob" || options.script == "packjob")
    throw InputError("weft cannot honour hetjob; make each part a task");
  if (options.script)
    throw InputError(fmt::format("'{}' is not an option of sbatch", one_line(*options.script)));
  for (const auto& [name, value] : options.options) set(name, value, line);
} catch (const InputError& mistake) {
  throw FileError(*source_, line, mistake.what());
}

}  // namespace weft::formats
