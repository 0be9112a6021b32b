#include "agent/environment/plain_command.hpp"

#include <algorithm>
#include <cctype>

namespace weft::agent {
namespace {

/// These are bash's builtins and keywords, except `true` and `false`, whose programs do the same.
constexpr std::string_view kWordsOfBash =
    " . : alias bg bind break builtin caller case cd command compgen complete compopt continue coproc"
    " declare dirs disown do done echo elif else enable esac eval exec exit export fc fg fi for function"
    " getopts hash help history if in jobs kill let local logout mapfile popd printf pushd pwd read"
    " readarray readonly return select set shift shopt source suspend test then time times trap type"
    " typeset ulimit umask unalias unset until wait while ";

bool is_plain_letter(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 ||
         std::string_view(" _-./:,@+=").find(letter) != std::string_view::npos;
}

}  // namespace

std::optional<os::Arguments> as_plain_command(std::string_view script,
                                              const std::vector<std::string>& environment) {
  if (script.ends_with('\n')) script.remove_suffix(1);
  if (!std::ranges::all_of(script, is_plain_letter)) return std::nullopt;
  os::Arguments words;
  while (!script.empty()) {
    const std::string_view word = script.substr(0, script.find(' '));
    script.remove_prefix(std::min(word.size() + 1, script.size()));
    if (!word.empty()) words.emplace_back(word);
  }
  if (words.empty() || words[0].find('=') != std::string::npos ||
      kWordsOfBash.find(" " + words[0] + " ") != std::string_view::npos)
    return std::nullopt;

  const std::string function = "BASH_FUNC_" + words[0] + "%%=";
  const bool changes_meaning = std::ranges::any_of(environment, [&](const std::string& entry) {
    return entry.starts_with(function) || entry.starts_with("BASH_ENV=") || entry.starts_with("SHELLOPTS=") ||
           (entry.starts_with("PATH=") && entry.find('~') != std::string::npos);
  });
  return changes_meaning ? std::nullopt : std::optional(std::move(words));
}

}  // namespace weft::agent
