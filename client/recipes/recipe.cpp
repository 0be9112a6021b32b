#include "weft/recipes/recipe.hpp"

#include <array>

#include "base/limits.hpp"
#include "base/suggest.hpp"
#include "base/text.hpp"
#include "client/recipes/recipe_texts.hpp"
#include "formats/workflow/variables.hpp"
#include "weft/base/units.hpp"
#include "weft/model/workflow/constraint.hpp"

namespace weft::client {
namespace {

using formats::YamlDocument;
using formats::YamlEntry;
using formats::YamlFields;
using formats::YamlValue;

constexpr auto kShippedRecipes = std::to_array<std::pair<std::string_view, std::string_view>>(
    {{"autodock", kAutodockRecipe}, {"default", kDefaultRecipe}, {"mpi", kMpiRecipe}});

constexpr std::array<std::string_view, 3> kKindNames{"sequential", "parallel", "experiment"};
constexpr int kMostNodes = static_cast<int>(limits::kNodes);

constexpr auto kTextKeys =
    std::to_array<std::pair<std::string_view, std::string Recipe::*>>({{"setup", &Recipe::setup},
                                                                       {"compile", &Recipe::compile},
                                                                       {"launch", &Recipe::launch},
                                                                       {"run", &Recipe::run},
                                                                       {"each", &Recipe::each},
                                                                       {"partition", &Recipe::partition}});

/// These keys go into the workflow. They are checked here so that a mistake is reported at its line in the
/// recipe.
constexpr auto kTaskKeys = std::to_array<std::pair<std::string_view, void (*)(std::string_view)>>(
    {{"memory", [](std::string_view text) { parse_memory(text); }},
     {"gpus", [](std::string_view text) { parse_count(text, 0, limits::kCores); }},
     {"constraint", [](std::string_view text) { Constraint::parse(text); }},
     {"estimate", [](std::string_view text) { parse_estimate(text); }},
     {"timeout", [](std::string_view text) { parse_duration(text); }},
     {"retries", [](std::string_view text) { parse_count(text, 0, limits::kRetries); }}});

std::vector<std::string_view> section_keys() {
  std::vector<std::string_view> keys{"nodes", "cores", "repeat", "outputs", "env", "sbatch"};
  for (const auto& [key, member] : kTextKeys) keys.push_back(key);
  for (const auto& [key, check] : kTaskKeys) keys.push_back(key);
  return keys;
}

YamlFields top_fields(const YamlDocument& document) {
  std::vector<std::string_view> keys = section_keys();
  keys.emplace_back("kind");
  keys.insert(keys.end(), kKindNames.begin(), kKindNames.end());
  return {YamlValue::root(document), keys};
}

/// Reads a list, or one value with commas as on the command line.
std::vector<int> counts_in(const YamlValue& list, int most) {
  std::vector<int> counts;
  for (const YamlValue& item : list.items()) {
    item.as([&](std::string_view text) {
      for (const std::string& word : split(text, ',')) counts.push_back(parse_count(trimmed(word), 1, most));
    });
  }
  return counts;
}

std::vector<std::string> texts_in(const YamlValue& list) {
  std::vector<std::string> texts;
  for (const YamlValue& item : list.items()) texts.emplace_back(item.text());
  return texts;
}

void take_keys(const YamlFields& fields, Recipe& recipe) {
  for (const auto& [key, member] : kTextKeys) {
    if (const auto value = fields[key]) recipe.*member = value->text();
  }
  for (const auto& [key, check] : kTaskKeys) {
    if (const auto value = fields[key]) {
      value->as(check);
      recipe.task_keys[std::string(key)] = value->text();
    }
  }
  if (const auto value = fields["nodes"]) recipe.nodes = counts_in(*value, kMostNodes);
  if (const auto value = fields["cores"]) recipe.cores = counts_in(*value, limits::kCores);
  if (const auto value = fields["repeat"])
    recipe.repeat = value->as([](std::string_view text) { return parse_count(text, 1, kMostRepeats); });
  if (const auto value = fields["outputs"]) recipe.outputs = texts_in(*value);
  if (const auto value = fields["sbatch"])
    std::ranges::copy(texts_in(*value), std::back_inserter(recipe.sbatch_flags));
  if (const auto value = fields["env"]) {
    for (const YamlEntry& entry : value->entries("variable"))
      recipe.env[formats::read_variable_name(entry.key)] = entry.value.text();
  }
}

Kind kind_named(std::string_view name) {
  const auto* const found = std::ranges::find(kKindNames, name);
  if (found == kKindNames.end())
    throw InputError("unknown kind '" + std::string(name) + "'" +
                     suggestion_or_choices(name, {kKindNames.begin(), kKindNames.end()}));
  return static_cast<Kind>(found - kKindNames.begin());
}

Kind kind_of(const Job& job, const std::vector<YamlDocument>& layers) {
  Kind kind = Kind::sequential;
  for (const YamlDocument& layer : layers) {
    if (const auto named = top_fields(layer)["kind"]) kind = named->as(kind_named);
  }
  const auto is_plural = [](const std::vector<int>& counts) { return !counts.empty() && counts.front() > 1; };
  if (kind == Kind::sequential && (is_plural(job.nodes) || is_plural(job.cores))) kind = Kind::parallel;
  if (job.nodes.size() > 1 || job.cores.size() > 1) kind = Kind::experiment;
  return job.kind.value_or(kind);
}

void require_within(const std::vector<int>& counts, int most, const std::string& what) {
  for (const int count : counts) {
    if (count < 1 || count > most) throw InputError(what + " must be from 1 to " + std::to_string(most));
  }
}

void take_own_values(const Job& job, Recipe& recipe) {
  if (!job.compile.empty()) recipe.compile = job.compile;
  if (!job.nodes.empty()) recipe.nodes = job.nodes;
  if (!job.cores.empty()) recipe.cores = job.cores;
  if (!job.timeout.empty()) recipe.task_keys["timeout"] = job.timeout;
  if (!job.timeout.empty()) parse_duration(job.timeout);
  if (!job.partition.empty()) recipe.partition = job.partition;
  recipe.repeat = job.repeat.value_or(recipe.repeat);
  recipe.sbatch_flags.insert(recipe.sbatch_flags.end(), job.sbatch_flags.begin(), job.sbatch_flags.end());
  require_within(recipe.nodes, kMostNodes, "nodes");
  require_within(recipe.cores, limits::kCores, "cores");
  require_within({recipe.repeat}, kMostRepeats, "repeat");
  if (recipe.kind != Kind::experiment && (recipe.nodes.size() > 1 || recipe.cores.size() > 1))
    throw InputError("only an experiment may have several counts of nodes or cores");
}

}  // namespace

std::optional<RecipeFile> shipped_recipe(const std::string& name) {
  for (const auto& [own_name, text] : kShippedRecipes) {
    if (own_name == name) return RecipeFile{"weft's " + name + ".yaml", std::string(text)};
  }
  return std::nullopt;
}

Recipe recipe_for(const Job& job, const RecipeFinder& find) {
  const std::string program = job.program.empty() && !job.command.empty()
                                  ? std::filesystem::path(job.command.front()).filename().native()
                                  : job.program;
  std::optional<RecipeFile> own = program.empty() || program == "default" ? std::nullopt : find(program);
  if (!own && program != "default") own = shipped_recipe(program);
  std::vector<YamlDocument> layers;
  for (const std::optional<RecipeFile>& file : {shipped_recipe("default"), find("default"), own}) {
    if (file &&
        YamlValue::root(layers.emplace_back(formats::parse_yaml(file->text, file->source))).is_empty())
      layers.pop_back();
  }

  Recipe recipe{.kind = kind_of(job, layers)};
  for (const YamlDocument& layer : layers) {
    const YamlFields fields = top_fields(layer);
    take_keys(fields, recipe);
    for (const std::string_view kind : kKindNames) {
      // The other kinds' sections are read too, so that their mistakes are reported.
      Recipe unused;
      if (const auto section = fields[kind])
        take_keys({*section, section_keys()}, kind_named(kind) == recipe.kind ? recipe : unused);
    }
  }
  take_own_values(job, recipe);
  return recipe;
}

}  // namespace weft::client
