#include "formats/workflow/sweep.hpp"

#include <algorithm>
#include <charconv>
#include <filesystem>
#include <unordered_set>

#include <fmt/core.h>
#include <fmt/ranges.h>

#include "base/limits.hpp"
#include "base/text.hpp"
#include "formats/workflow/parameters.hpp"
#include "formats/workflow/section_keys.hpp"
#include "formats/workflow/variables.hpp"

namespace weft::formats {
namespace {

struct Range {
  long long first = 0;
  long long last = 0;
  /// `008..012` keeps its zeros.
  std::size_t digits = 0;
};

std::optional<long long> whole_number(std::string_view text) {
  constexpr std::size_t kMostDigits = 18;
  long long value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  return error == std::errc() && end == text.end() && text.size() <= kMostDigits ? std::optional(value)
                                                                                 : std::nullopt;
}

std::optional<Range> parse_range(std::string_view typed) {
  const std::size_t dots = typed.find("..");
  if (dots == std::string_view::npos) return std::nullopt;
  std::string_view low = typed.substr(0, dots);
  std::string_view high = typed.substr(dots + 2);
  if (low.ends_with(' ')) low.remove_suffix(1);
  if (high.starts_with(' ')) high.remove_prefix(1);
  const auto first = whole_number(low);
  const auto last = whole_number(high);
  if (!first || !last) return std::nullopt;
  return Range{*first, *last, low.starts_with('0') ? low.size() : 0};
}

std::vector<std::string> listed_values(const YamlValue& list, const Origin& origin) {
  std::vector<std::string> values;
  for (const YamlValue& item : list.items()) {
    if (!item.is_quoted() && parse_range(item.text())) {
      throw item.error(fmt::format(
          "'{}' in a list is ambiguous: drop the brackets for a range, or quote it for text", item.text()));
    }
    values.push_back(fill_parameters(read_argument(item), origin));
  }
  return values;
}

Table column_of(std::string variable, std::vector<std::string> values) {
  Table table{.variables = {std::move(variable)}};
  for (const std::string& value : values) table.rows.push_back({value});
  table.labels = std::move(values);
  return table;
}

bool is_list_of_maps(const YamlValue& value) {
  return value.is_list() && !value.items().empty() && value.items().front().is_map();
}

Table table_of_maps(const YamlValue& list, const Origin& origin) {
  const std::vector<YamlValue> maps = list.items();
  Table table;
  for (const YamlEntry& entry : maps.front().entries("variable"))
    table.variables.push_back(read_variable_name(entry.key));
  if (table.variables.empty()) throw list.error("foreach: a map in this list names no variable");
  for (const YamlValue& map : maps) {
    const YamlFields fields(map, {table.variables.begin(), table.variables.end()});
    std::vector<std::string>& row = table.rows.emplace_back();
    for (const std::string& variable : table.variables) {
      const auto value = fields[variable];
      if (!value)
        throw map.error(
            fmt::format("this map lacks '{0}', which the first has; write {0}: \"\" for no value", variable));
      row.push_back(fill_parameters(read_argument(*value), origin));
    }
  }
  table.labels = labels_of(table);
  return table;
}

/// Each path gives three variables: the path, its last part, and that without its extension.
Table table_of_paths(const std::string& variable, const std::vector<std::string>& paths) {
  Table table{.variables = {variable, variable + "_name", variable + "_stem"}, .labels = paths};
  for (const std::filesystem::path path : paths) table.rows.push_back({path, path.filename(), path.stem()});
  return table;
}

}  // namespace

Sweep::Axis Sweep::read_axis(const YamlEntry& entry, const Origin& origin) {
  const YamlValue& values = entry.value;
  const std::string variable = read_variable_name(entry.key);
  SourceDraft source;
  if (const Key* key = SectionKeys::of(Section::foreach).find(variable)) {
    std::get<Key::Reader<SourceDraft>>(key->read)(values, source);
  } else if (values.is_map()) {
    SectionKeys::of(Section::sweep_values).read(values, source);
    if (!source) throw values.error(fmt::format("'{}' has no values", variable));
  }
  if (source) {
    source->variable = variable;
    unread_.push_back(*source);
    return {.is_unread = true};
  }
  if (values.is_list()) {
    Table table = is_list_of_maps(values) ? table_of_maps(values, origin)
                                          : column_of(variable, listed_values(values, origin));
    const std::size_t size = table.rows.size();
    if (size == 0) throw values.error(fmt::format("'{}' has no values", variable));
    return {.table = std::move(table), .size = size};
  }
  std::string text = fill_parameters(values.text(), origin);
  const auto range = parse_range(text);
  if (!range && text != values.text() && values.text().find("..") == std::string_view::npos) {
    std::ranges::replace(text, ',', ' ');
    Table table = column_of(variable, split(text, ' '));
    const std::size_t size = table.rows.size();
    if (size == 0)
      throw values.error(fmt::format("'{}' has no values, as {} is empty", variable, values.text()));
    return {.table = std::move(table), .size = size};
  }
  if (!range && SectionKeys::of(Section::sweep_values).find(variable) != nullptr)
    throw values.error("foreach: name a variable for the matches, as in {f: {glob: PATTERN}}");
  if (!range) {
    throw values.error(fmt::format(
        "'{}' is not a list, as in [a, b], a range, as in 1..100, or a glob, as in {{glob: \"*.txt\"}}",
        text));
  }
  if (range->last < range->first) {
    throw values.error(fmt::format("the range '{}' is empty; put the smaller number first", text));
  }
  return {{.variables = {variable}},
          range->first,
          range->digits,
          static_cast<std::size_t>(range->last - range->first + 1)};
}

void Sweep::count_in(const Axis& axis, const YamlValue& where) {
  for (const Axis& other : axes_) {
    const auto twice = std::ranges::find_first_of(axis.table.variables, other.table.variables);
    if (&other != &axis && twice != axis.table.variables.end())
      throw where.error(fmt::format("foreach has the variable '{}' twice", *twice));
  }
  if (size_ > 0 && axis.size > limits::kTasks / size_)
    throw where.error(fmt::format("this sweep is past the limit of {} tasks", limits::kTasks));
  size_ *= axis.size;
}

Sweep::Sweep(const YamlValue& foreach, const Origin& origin) {
  if (is_list_of_maps(foreach)) {
    count_in(
        axes_.emplace_back(Axis{.table = table_of_maps(foreach, origin), .size = foreach.items().size()}),
        foreach);
    return;
  }
  if (!foreach.is_map()) throw foreach.error("foreach: name a variable, as in {tile: [a, b]} or {i: 1..100}");
  for (const YamlEntry& entry : foreach.entries("variable"))
    count_in(axes_.emplace_back(read_axis(entry, origin)), entry.value);
  settle_names();
}

/// 1 and 5.5 would give the same name as 1.5 and 5. That takes two axes whose labels differ in their dots.
void Sweep::settle_names() {
  const auto dots_in = [](const std::string& label) { return std::ranges::count(label, '.'); };
  const auto is_uneven = [&](const Axis& axis) {
    return std::ranges::adjacent_find(axis.table.labels, std::not_equal_to(), dots_in) !=
           axis.table.labels.end();
  };
  if (is_open() || std::ranges::count_if(axes_, is_uneven) < 2 || text_bytes() > limits::kTextBytes) return;
  std::unordered_set<std::string> suffixes;
  for (std::size_t index = 0; index < size_ && !replaces_dots_; ++index)
    replaces_dots_ = !suffixes.insert(member(index).suffix).second;
}

double Sweep::text_bytes() const {
  constexpr double kBytesOfNumber = 8;
  double each = 0;
  for (const Axis& axis : axes_) {
    std::size_t bytes = 0;
    for (const std::string& label : axis.table.labels) bytes += label.size();
    for (const std::vector<std::string>& row : axis.table.rows) {
      for (const std::string& cell : row) bytes += cell.size();
    }
    for (const std::string& variable : axis.table.variables) bytes += variable.size() * axis.size;
    each += (axis.first ? kBytesOfNumber : 0) +
            (static_cast<double>(bytes) / static_cast<double>(std::max<std::size_t>(axis.size, 1)));
  }
  return each * static_cast<double>(size());
}

std::string Sweep::place_of(std::size_t index, const Mentions& variables) const {
  std::vector<std::string> places;
  std::size_t stride = size_;
  for (const Axis& axis : axes_) {
    stride /= axis.size;
    for (const std::string& column : axis.table.variables) {
      if (!axis.table.lines.empty() && variables.contains(column))
        places.push_back(fmt::format("{}:{}, column {}", axis.table.source,
                                     axis.table.lines[index / stride % axis.size], column));
    }
  }
  return fmt::to_string(fmt::join(places, "; "));
}

bool Sweep::multiply_by(std::string variable, std::vector<std::string> values) {
  const std::size_t count = values.size();
  if (count > limits::kTasks / size_) return false;
  size_ *= count;
  axes_.push_back({.table = column_of(std::move(variable), std::move(values)), .size = count});
  return true;
}

std::vector<Source> Sweep::sources() const {
  std::vector<Source> all;
  all.reserve(unread_.size());
  for (const Unread& source : unread_) {
    // As in bash, a slash at the end keeps a glob to folders.
    const bool is_for_folders = source.kind == Source::Kind::glob && source.path.text().ends_with('/');
    all.push_back({source.kind, source.expanded_path + (is_for_folders ? "/" : "")});
  }
  return all;
}

std::string Sweep::fill(const ExpansionInput& expansion_input, const Mentions& mentioned) {
  std::string warning;
  for (std::size_t index = 0; index < unread_.size(); ++index) {
    const Unread& source = unread_[index];
    const bool is_glob = source.kind == Source::Kind::glob;
    Table table = is_glob ? table_of_paths(source.variable, split(expansion_input.at(index), '\0'))
                          : parse_table(expansion_input.at(index), source.expanded_path, mentioned,
                                        source.table_options);
    warning += table.warning;
    if (is_glob) globs_.emplace_back(source.variable, is_node_local(source.expanded_path));
    Axis& axis = *std::ranges::find(axes_, true, &Axis::is_unread);
    const std::size_t size = table.rows.size();
    axis = {.table = std::move(table), .size = size};
    count_in(axis, source.path);
  }
  unread_.clear();
  settle_names();
  return warning;
}

std::optional<std::string> Sweep::pattern_for(const std::string& variable) const {
  for (const Unread& source : unread_) {
    if (source.kind != Source::Kind::glob) continue;
    if (variable != source.variable &&
        (source.expanded_path.ends_with("**") || source.expanded_path.ends_with('}')) &&
        (variable == source.variable + "_name" || variable == source.variable + "_stem"))
      return "*";
    const auto local = LocalPath::parse(source.expanded_path);
    const Table any = table_of_paths(source.variable, {local ? local->relative() : source.expanded_path});
    const auto column = std::ranges::find(any.variables, variable);
    if (column != any.variables.end()) return any.rows.front()[column - any.variables.begin()];
  }
  const auto has_it = [&](const Axis& axis) {
    return std::ranges::count(axis.table.variables, variable) > 0;
  };
  return std::ranges::any_of(axes_, has_it) ? std::optional<std::string>("*") : std::nullopt;
}

bool Sweep::has_unread_table() const {
  return std::ranges::count(unread_, Source::Kind::table, &Unread::kind) > 0;
}

Sweep::Member Sweep::member(std::size_t index) const {
  Member member;
  if (is_open()) return member;
  std::size_t stride = size_;
  for (const Axis& axis : axes_) {
    stride /= axis.size;
    const std::size_t offset = index / stride % axis.size;
    const Table& table = axis.table;
    const std::string label =
        axis.first ? fmt::format("{:0{}}", *axis.first + static_cast<long long>(offset), axis.digits)
                   : table.labels[offset];
    member.suffix += '.';
    std::ranges::replace_copy(label, std::back_inserter(member.suffix), '.', replaces_dots_ ? '_' : '.');
    for (std::size_t column = 0; column < table.variables.size(); ++column)
      member.variables.emplace_back(table.variables[column], axis.first ? label : table.rows[offset][column]);
  }
  member.suffix = one_line(std::move(member.suffix));
  return member;
}

std::vector<std::string> Sweep::matches_of(const Variables& variables) const {
  std::vector<std::string> paths;
  paths.reserve(globs_.size());
  for (const auto& [variable, is_local] : globs_) {
    const std::string& match = std::ranges::find(variables, variable, &Variables::value_type::first)->second;
    paths.push_back(is_local ? LocalPath(match).text() : match);
  }
  return paths;
}

}  // namespace weft::formats
