#include "runtime/command/argument_uses.hpp"

#include <algorithm>

#include "base/word_list.hpp"

namespace weft {

namespace {

using Kind = ArgumentUse::Kind;
using Use = NamedPath::Use;
using Words = std::span<const std::string_view>;

constexpr std::string_view kTakeOnlyText =
    " cd pushd printenv echo printf : true false exit return sleep seq set shopt unset read wait kill trap "
    "module date "
    "hostname ";
constexpr std::string_view kOnlyRead =
    " ls cat zcat head tail wc cut paste join comm diff cmp grep egrep fgrep zgrep jq md5sum sha1sum "
    "sha256sum ";
constexpr std::string_view kStartPrograms =
    " srun mpirun mpiexec env nice nohup timeout stdbuf xargs parallel ";
constexpr std::string_view kShells = " bash sh dash zsh ksh ";
constexpr std::string_view kOtherInterpreters = " source . perl Rscript julia node ruby ";

bool has_option(Words words, std::string_view start) {
  return std::ranges::any_of(words, [&](std::string_view word) { return word.starts_with(start); });
}

/// Gives the use that holds for all of the program's arguments, unless a later rule says otherwise.
ArgumentUse usual_use(std::string_view program, Words words) {
  if (is_one_of(program, kTakeOnlyText)) return {Kind::text};
  if (is_one_of(program, " rm rmdir ")) return {.use = Use::removed};
  if (is_one_of(program, " mkdir touch ")) return {.use = Use::written};
  if (program == "tee")
    return {.use = has_option(words, "-a") || has_option(words, "--append") ? Use::appended : Use::written};
  const bool only_reads = is_one_of(program, kOnlyRead) || (program == "sed" && !has_option(words, "-i")) ||
                          (program == "sort" && !has_option(words, "-o") && !has_option(words, "--o"));
  return {.use = only_reads ? Use::read : Use::unknown};
}

/// Marks an interpreter's first argument as a script, unless an option such as `-c` or `-m` comes before it.
void mark_script(std::string_view program, Words words, std::vector<ArgumentUse>& uses) {
  const auto first = std::find_if(words.begin() + 1, words.end(),
                                  [](std::string_view word) { return !word.starts_with('-'); });
  if (first == words.end()) return;
  ArgumentUse& use = uses[first - words.begin()];
  if (is_one_of(program, kShells) && first[-1].starts_with('-') && first[-1].ends_with('c')) {
    use.kind = Kind::shell_text;
  } else if (first[-1] == "-m") {
    use.kind = Kind::python_module;
  } else if (first[-1] != "-c" && first[-1] != "-e") {
    use.use = Use::run;
  }
}

/// Marks the words of `for NAME in` and `case WORD in PATTERN` that are not paths.
void mark_keywords(std::string_view keyword, std::vector<ArgumentUse>& uses) {
  for (std::size_t index = 0; index < uses.size(); ++index) {
    if (keyword == "for" ? index < 3 : index != 1) uses[index].kind = Kind::text;
  }
}

}  // namespace

std::vector<ArgumentUse> uses_of_arguments(Words words) {
  const std::string_view program = words.front().substr(words.front().rfind('/') + 1);
  std::vector<ArgumentUse> uses(words.size(), usual_use(program, words));
  if (program != words.front()) {
    uses.front() = {.use = Use::run};
  } else if (uses.front().kind != Kind::text) {
    uses.front() = {.use = Use::program};
  }
  if (is_one_of(program, " for case ")) mark_keywords(program, uses);
  if (is_one_of(program, kShells) || is_one_of(program, kOtherInterpreters) || program.starts_with("python"))
    mark_script(program, words, uses);

  for (std::size_t index = 1; index < words.size(); ++index) {
    if (program == "eval") uses[index].kind = Kind::shell_text;
    if (program == "cp") uses[index].use = index + 1 < words.size() ? Use::read : Use::unknown;
    if (is_one_of(program, " test [ [[ ") && is_one_of(words[index - 1], " -e -f -s -d -r -x -L -nt -ot "))
      uses[index].use = Use::tested;
    if (!is_one_of(program, kStartPrograms)) continue;
    if (words[index - 1] == "-m") uses[index].kind = Kind::python_module;
    // It may be the program that this one starts.
    if (words[index].find_first_of("/= ") == std::string_view::npos) uses[index].use = Use::program;
  }
  return uses;
}

}  // namespace weft
