// FILE name bytes / TASK id program seconds / EDGE parent child / INPUTS id files... / OUTPUTS id files...

#include <algorithm>
#include <cctype>
#include <unordered_map>

#include <fmt/core.h>

#include "base/suggest.hpp"
#include "formats/readers.hpp"
#include "formats/traces/trace_builder.hpp"

namespace weft::formats {
namespace {

using Words = std::vector<std::string_view>;

/// Calls `read(keyword in capitals, the other words, line)` for each line but blank ones and comments.
template <class Read>
void for_each_record(std::string_view text, Read read) {
  constexpr std::string_view kSpaces = " \t\r";
  Words words;
  for (int line = 1; !text.empty(); ++line) {
    std::string_view rest = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(rest.size() + 1, text.size()));
    words.clear();
    for (std::size_t start = 0;
         (start = rest.find_first_not_of(kSpaces)) != std::string_view::npos && rest[start] != '#';) {
      words.push_back(rest.substr(start, rest.find_first_of(kSpaces, start) - start));
      rest.remove_prefix(start + words.back().size());
    }
    if (words.empty()) continue;
    std::string keyword(words.front());
    std::ranges::transform(keyword, keyword.begin(),
                           [](unsigned char letter) { return std::toupper(letter); });
    read(keyword, std::span<const std::string_view>(words).subspan(1), line);
  }
}

}  // namespace

Workflow parse_pegasus_text(std::string_view text, const std::string& source) {
  using Fields = std::span<const std::string_view>;
  TraceBuilder trace(source);
  const auto require = [&](bool holds, std::string_view form, int line) {
    if (!holds) throw trace.error(line, fmt::format("write this line as: {}", form));
  };

  std::unordered_map<std::string_view, double> sizes;
  for_each_record(text, [&](const std::string& keyword, Fields fields, int line) {
    if (keyword != "FILE") return;
    require(fields.size() == 2, "FILE name bytes", line);
    sizes[fields[0]] = trace.number(fields[1], "size", line);
  });
  const auto add_uses = [&](auto add, Fields fields, int line) {
    require(!fields.empty(), "INPUTS or OUTPUTS, a task's id, and its files", line);
    for (const std::string_view file : fields.subspan(1)) {
      const auto size = sizes.find(file);
      if (size == sizes.end())
        throw trace.error(line, fmt::format("no FILE line gives the size of '{}'", file));
      (trace.*add)(fields[0], file, size->second, line);
    }
  };

  for_each_record(text, [&](const std::string& keyword, Fields fields, int line) {
    if (keyword == "TASK") {
      require(fields.size() == 3, "TASK id program seconds", line);
      trace.add_task({fields[0], line, fields[1], trace.number(fields[2], "run time", line)});
    } else if (keyword == "EDGE") {
      require(fields.size() == 2, "EDGE parent child", line);
      trace.add_edge(fields[0], fields[1], line);
    } else if (keyword == "INPUTS" || keyword == "OUTPUTS") {
      add_uses(keyword == "INPUTS" ? &TraceBuilder::add_input : &TraceBuilder::add_output, fields, line);
    } else if (keyword != "FILE") {
      throw trace.error(
          line, fmt::format("unknown keyword '{}'{}", keyword,
                            suggestion_or_choices(keyword, {"FILE", "TASK", "EDGE", "INPUTS", "OUTPUTS"})));
    }
  });
  return std::move(trace).finish();
}

}  // namespace weft::formats
