#include "formats/syntax/yaml_document.hpp"

#include <algorithm>
#include <memory>

#include <fmt/core.h>
#include <yaml.h>

#include "formats/syntax/document_builder.hpp"
#include "weft/base/input_error.hpp"

namespace weft::formats {
namespace {

constexpr std::string_view kQuoteStar = "a value that starts with * needs quotes, as in [\"*.fits\"]";

constexpr std::string_view kNoBreakSpace = "\u00A0";
constexpr std::string_view kRetypeSpace =
    "this line has a no-break space, as text pasted from a web page may; retype its spaces";

std::string_view text_of(const yaml_char_t* text) {
  return text == nullptr ? "" : reinterpret_cast<const char*>(text);
}

std::string_view line_of(std::string_view bytes, std::size_t line) {
  for (; line > 0; --line) bytes.remove_prefix(std::min(bytes.find('\n'), bytes.size() - 1) + 1);
  return bytes.substr(0, bytes.find('\n'));
}

/// Suggests a fix for the mistakes that people often make with commands and paths.
std::string_view syntax_hint(std::string_view problem, std::string_view context, std::string_view line) {
  const auto has = [](std::string_view text, std::string_view part) {
    return text.find(part) != std::string::npos;
  };
  if (has(line, kNoBreakSpace)) return kRetypeSpace;
  if (line.starts_with("```")) return "remove the Markdown fence around the text";
  if (has(context, "alias")) return kQuoteStar;
  if (has(context, "flow") && has(line, "${"))
    return "inside brackets, ${name} needs quotes, as in [\"${name}.txt\"]";
  if (has(line.substr(0, line.find_first_not_of(" \t")), "\t")) return "indent with spaces, not tabs";
  if (has(problem, "mapping values"))
    return "check the indentation; a value that holds ': ' needs quotes or a | block";
  if (has(problem, "escape")) return "use single quotes around a value with a backslash";
  if (has(context, "flow"))
    return "check the commas and brackets, and put quotes around values that hold any";
  if (has(context, "quoted")) return "a quote is never closed";
  return "check the indentation; a value that starts with a quote, a bracket or a sign needs quotes around "
         "all of it";
}

[[noreturn]] void throw_syntax_error(const yaml_parser_t& parser, std::string_view bytes,
                                     std::string_view source) {
  const std::string_view problem = parser.problem == nullptr ? "out of memory" : parser.problem;
  if (parser.error == YAML_READER_ERROR) {
    const auto line = std::ranges::count(bytes.substr(0, parser.problem_offset), '\n') + 1;
    throw FileError(source, static_cast<int>(line), fmt::format("{}; save the file as UTF-8 text", problem));
  }
  const std::string_view context = parser.context == nullptr ? "" : parser.context;
  // What is left open is only noticed further down, and the mistake is where it opened.
  const bool left_open = context.ends_with("quoted scalar") || context.ends_with("simple key") ||
                         (context.find("flow") != std::string::npos &&
                          line_of(bytes, parser.problem_mark.line).find("${") == std::string::npos);
  const std::size_t line = left_open ? parser.context_mark.line : parser.problem_mark.line;
  throw FileError(
      source, static_cast<int>(line) + 1,
      fmt::format("not valid YAML ({}): {}", problem, syntax_hint(problem, context, line_of(bytes, line))));
}

/// JSON writes an emoji as two escapes, and neither of them is a character to YAML.
bool is_json_that_yaml_refuses(const yaml_parser_t& parser, std::string_view bytes) {
  return bytes.starts_with('{') && parser.problem != nullptr &&
         std::string_view(parser.problem).find("Unicode character escape") != std::string_view::npos;
}

void add_scalar(const yaml_event_t& event, DocumentBuilder& builder) {
  const auto& scalar = event.data.scalar;
  const std::string_view text = text_of(scalar.value);
  if (text.size() != scalar.length) builder.fail("a value cannot hold a NUL character");
  const std::string_view tag = text_of(scalar.tag);
  // YAML would silently drop the first word of `! grep x`.
  if (!tag.empty() && !tag.ends_with(":str")) builder.fail("a value that starts with ! needs quotes");
  const bool quoted = scalar.style != YAML_PLAIN_SCALAR_STYLE;
  if (!quoted && (text.starts_with(kNoBreakSpace) || text.find(":\u00A0") != std::string_view::npos))
    builder.fail(kRetypeSpace);
  if (!quoted && text.empty() && builder.is_at_top()) return;  // nothing after a `---`
  builder.add_scalar(text, quoted, text_of(scalar.anchor));
}

/// Finds what follows a place in the text. Places must be asked for in ascending order.
class TextCursor {
 public:
  explicit TextCursor(std::string_view text) : rest_(text) {}

  std::string_view after(const yaml_mark_t& mark) {
    for (; line_ < mark.line && !rest_.empty(); ++line_, column_ = 0) {
      rest_.remove_prefix(std::min(rest_.find_first_of("\r\n"), rest_.size() - 1));
      rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : 1);
    }
    for (; column_ < mark.column && !rest_.empty(); ++column_) {
      do rest_.remove_prefix(1);
      while (!rest_.empty() && (static_cast<unsigned char>(rest_.front()) & 0xC0U) == 0x80U);
    }
    return rest_;
  }

 private:
  std::string_view rest_;
  std::size_t line_ = 0;
  std::size_t column_ = 0;
};

/// A comment has a space after its `#`, and does not begin inside quotes.
bool is_cut_by_comment(std::string_view scalar, std::string_view after) {
  if (!after.starts_with(" #") || scalar.empty()) return false;
  char quote = 0;
  for (std::size_t next = 0; next < scalar.size(); next += scalar[next] == '\\' && quote != '\'' ? 2 : 1) {
    if (quote == 0 ? scalar[next] == '"' || scalar[next] == '\'' : scalar[next] == quote)
      quote = quote == 0 ? scalar[next] : '\0';
  }
  return quote != 0 || after.find_first_not_of("# \t\r\n", 2) == 2;
}

void pass_on(const yaml_event_t& event, DocumentBuilder& builder) {
  builder.set_line(static_cast<int>(event.start_mark.line) + 1);
  const auto& data = event.data;
  switch (event.type) {
    case YAML_SCALAR_EVENT:
      add_scalar(event, builder);
      break;
    case YAML_SEQUENCE_START_EVENT:
      builder.open(YamlDocument::Kind::list, text_of(data.sequence_start.anchor));
      break;
    case YAML_MAPPING_START_EVENT:
      builder.open(YamlDocument::Kind::map, text_of(data.mapping_start.anchor));
      break;
    case YAML_SEQUENCE_END_EVENT:
    case YAML_MAPPING_END_EVENT:
      builder.close();
      break;
    case YAML_ALIAS_EVENT:
      if (const std::string_view name = text_of(data.alias.anchor); !builder.add_alias(name)) {
        builder.fail(fmt::format("no anchor is named '{}'; {}", name, kQuoteStar));
      }
      break;
    default:
      break;
  }
}

}  // namespace

YamlDocument parse_yaml(std::string_view bytes, const std::string& source) {
  yaml_parser_t parser;
  if (yaml_parser_initialize(&parser) == 0) throw std::bad_alloc();
  const std::unique_ptr<yaml_parser_t, decltype(&yaml_parser_delete)> parser_owner(&parser,
                                                                                   yaml_parser_delete);
  yaml_parser_set_input_string(
      &parser, reinterpret_cast<const unsigned char*>(bytes.empty() ? "" : bytes.data()), bytes.size());
  DocumentBuilder builder(source);
  const bool has_comments = bytes.find(" #") != std::string_view::npos;
  TextCursor cursor(bytes);
  while (true) {
    yaml_event_t event;
    if (yaml_parser_parse(&parser, &event) == 0) {
      if (is_json_that_yaml_refuses(parser, bytes)) return parse_json(bytes, source);
      throw_syntax_error(parser, bytes, source);
    }
    const std::unique_ptr<yaml_event_t, decltype(&yaml_event_delete)> event_owner(&event, yaml_event_delete);
    if (event.type == YAML_STREAM_END_EVENT) return std::move(builder).finish();
    pass_on(event, builder);
    if (has_comments && event.type == YAML_SCALAR_EVENT &&
        event.data.scalar.style == YAML_PLAIN_SCALAR_STYLE &&
        is_cut_by_comment(text_of(event.data.scalar.value), cursor.after(event.end_mark)))
      builder.mark_last_as_cut();
  }
}

}  // namespace weft::formats
