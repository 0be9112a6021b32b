#include "runtime/capture/job_mentions.hpp"

#include <algorithm>
#include <regex>

#include "base/os/host.hpp"
#include "base/paths.hpp"
#include "base/pattern.hpp"
#include "base/text.hpp"
#include "formats/batch/interpreter.hpp"
#include "runtime/command/command_names.hpp"
#include "runtime/disk/hash.hpp"
#include "runtime/disk/real_disk.hpp"
#include "weft/base/input_error.hpp"

namespace weft::capture {
namespace {

constexpr std::int64_t kLargestText = 1 << 18;

void add_words(std::string_view text, JobMentions::Words& words) {
  const auto is_part = [](unsigned char letter) { return std::isalnum(letter) != 0; };
  while (!text.empty()) {
    const std::size_t length = std::ranges::find_if_not(text, is_part) - text.begin();
    if (length > 0) words.insert(hash_text(0, text.substr(0, length)));
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
}

std::string without_links(const os::Path& path) {
  std::error_code unreadable;
  const os::Path real = std::filesystem::weakly_canonical(path, unreadable);
  const os::Path& best = unreadable ? path : real;
  return best.has_filename() ? best : best.parent_path();
}

JobMentions::Path path_for(const NamedPath& named, const os::Path& folder) {
  const std::size_t open =
      named.path.find_first_of(std::string(named.is_pattern ? "*?[{" : "") + kUnknownText);
  if (open == std::string::npos) return {without_links(folder / named.path), "", named.use};
  const bool is_anywhere = named.path.starts_with(kUnknownText);
  const std::size_t rest = named.path.rfind('/', is_anywhere ? std::string::npos : open) + 1;
  std::string pattern = named.is_pattern ? named.path.substr(rest) : escape_pattern(named.path.substr(rest));
  std::ranges::replace(pattern, kUnknownText, '*');
  // A lone star is mostly a branch of a `case`.
  const bool is_known = named.is_known() && (pattern != "*" || named.use == NamedPath::Use::read);
  return {is_anywhere ? "" : without_links(folder / named.path.substr(0, rest)), pattern, named.use,
          is_known};
}

/// Leaves out the lines that call sbatch or srun.
std::string without_submissions(const std::string& script) {
  std::string kept;
  bool is_submission = false;
  for (const std::string& line : split(script, '\n')) {
    is_submission |= line.find("sbatch ") != std::string::npos || line.find("srun ") != std::string::npos;
    if (!is_submission) kept += line + '\n';
    is_submission &= line.ends_with('\\');
  }
  return kept;
}

/// Gives shell commands that mention all that the job does.
std::vector<CommandText> commands_of(const CaptureLog& log, const CapturedJobs::Group& group) {
  const Submission& job = group.submission();
  if (job.kind().is_script()) return {{as_script({job.path()}), job.folder()}};
  const std::string& text = log.text(group.record.text());
  const bool is_for_shell = std::ranges::any_of(formats::interpreter_of(text),
                                                [](const std::string& word) { return word.ends_with("sh"); });
  std::vector<std::string> words(job.is_srun() ? 0 : 1, "job");
  words.insert(words.end(), job.arguments().begin(), job.arguments().end());
  if (!job.input().empty() && !job.is_srun()) words.push_back(job.input());
  for (const std::uint32_t number : group.record.own_variables()) {
    // Only the programs that the job runs count of a PATH.
    if (const std::string& entry = log.text(number); !entry.starts_with("PATH="))
      std::ranges::move(split(entry.substr(entry.find('=') + 1), ':'), std::back_inserter(words));
  }
  return {{is_for_shell ? text : as_script({"python", "-c", text}), job.folder()},
          {as_script(words), job.folder()}};
}

std::optional<std::string> variable_of(const CaptureLog& log, const CapturedJobs::Group& group,
                                       const std::string& name) {
  for (const std::uint32_t number : group.record.environment()) {
    if (const std::string& entry = log.text(number); entry.starts_with(name + '='))
      return entry.substr(name.size() + 1);
  }
  if (name.starts_with("SLURM") || name.starts_with("WEFT_")) return std::string{kUnknownText};
  return os::variable(name).value_or(std::string{kUnknownText});
}

}  // namespace

bool JobMentions::Path::covers(const std::string& file) const try {
  if (rest.empty()) return file == start;
  // A word that is wholly unknown says nothing.
  if (start.empty())
    return rest.find_first_not_of('*') != std::string::npos &&
           matches_pattern(rest, os::Path(file).filename());
  return file != start && is_within(file, start) &&
         matches_pattern(rest, os::Path(file).lexically_relative(start), {.takes_contents = true});
} catch (const InputError&) {
  return true;  // its braces have too many alternatives
}

JobMentions::JobMentions(const CaptureLog& log, const CapturedJobs::Group& group,
                         const std::string& workflow_folder, WordsOfFiles& shared)
    : folder_(without_links(group.submission().folder())) {
  const Submission& job = group.submission();
  const std::vector<CommandText> commands = commands_of(log, group);
  const VariableLookup lookup = [&](const std::string& name) { return variable_of(log, group, name); };
  const RealDisk disk(workflow_folder);
  const CommandNames mentioned = names_of_commands(commands, lookup, disk, workflow_folder);
  if (job.kind().is_script()) {
    const std::string text = without_submissions(disk.read(job.path(), kLargestText).value_or(""));
    for (const std::string& script :
         names_of_commands({{text, job.folder()}}, lookup, disk, workflow_folder).scripts)
      run_directly_.insert(without_links(os::Path(workflow_folder) / script));
  }
  auto own = std::make_shared<Words>();
  for (const CommandText& command : commands) add_words(command.script, *own);
  words_.push_back(std::move(own));
  for (const std::string& script : mentioned.scripts)
    scripts_.insert(without_links(os::Path(workflow_folder) / script));
  for (const std::string& script : scripts_) add_words_of(script, shared);
  if (!job.path().empty()) scripts_.insert(without_links(job.path()));
  for (const NamedPath& named : mentioned.paths) {
    const Path& path = paths_.emplace_back(path_for(named, workflow_folder));
    // A file of settings may name further files.
    if (!named.is_changed() && path.rest.empty() && !path.start.empty()) add_words_of(path.start, shared);
  }
  for (const auto& [program, file] : {std::pair("make", "Makefile"),
                                      {"make", "makefile"},
                                      {"make", "GNUmakefile"},
                                      {"snakemake", "Snakefile"}}) {
    if (has_words(program)) add_words_of(path_in(folder_, file), shared);
  }
  static const std::regex kField("%[0-9]*[a-zA-Z]");
  for (const std::string& stream : {job.output(), job.errors()}) {
    if (!stream.empty())
      streams_.push_back(path_for(
          {std::regex_replace(path_in(folder_, stream), kField, std::string{kUnknownText})}, folder_));
  }
}

void JobMentions::add_words_of(const std::string& file, WordsOfFiles& shared) {
  const auto [entry, is_new] = shared.try_emplace(file);
  if (is_new) {
    const RealDisk disk("/");
    const std::optional<FileInfo> info = disk.stat(file);
    // Files in /proc claim to be empty, and may never end.
    const bool is_small = info && info->is_file() && info->size > 0 && info->size <= kLargestText;
    const std::string text = is_small ? disk.read(file, kLargestText).value_or("") : "";
    if (text.empty() || text.find('\0') != std::string::npos) return;
    auto words = std::make_shared<Words>();
    add_words(text, *words);
    entry->second = std::move(words);
  }
  if (entry->second) words_.push_back(entry->second);
}

bool JobMentions::has_words(std::string_view text) const {
  Words wanted;
  add_words(text, wanted);
  return std::ranges::any_of(words_, [&](const std::shared_ptr<const Words>& words) {
    return std::ranges::all_of(wanted, [&](std::uint64_t word) { return words->contains(word); });
  });
}

bool JobMentions::names(const std::string& file) const {
  return std::ranges::any_of(paths_, [&](const Path& path) { return path.is_known && path.covers(file); });
}

bool JobMentions::may_mean(const std::string& file) const {
  const std::string name = os::Path(file).filename();
  return has_words(name.substr(0, name.find('.', 1))) || std::ranges::any_of(paths_, [&](const Path& path) {
           // Nearly every job enters its own folder by name.
           return path.covers(file) || (path.rest.empty() && !path.start.empty() &&
                                        is_within(file, path.start) && !is_within(folder_, path.start));
         });
}

bool JobMentions::may_write(const std::string& file) const {
  if (std::ranges::any_of(streams_, [&](const Path& path) { return path.covers(file); })) return true;
  return may_mean(file) && std::ranges::none_of(paths_, [&](const Path& path) {
           return path.start == file && (path.use == NamedPath::Use::read || path.use == NamedPath::Use::run);
         });
}

}  // namespace weft::capture
