#include "formats/dagman/class_ad.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cstdlib>

#include "base/text.hpp"

namespace weft::formats {

namespace {

using AdValue = ClassAdExpression::Value;

/// Gives 0 for what is no operator.
int precedence_of(std::string_view token) {
  static const std::map<std::string_view, int> kOperators{
      {"||", 1}, {"&&", 2}, {"==", 3}, {"!=", 3}, {"=?=", 3}, {"=!=", 3}, {"is", 3}, {"isnt", 3}, {"<", 4},
      {"<=", 4}, {">", 4},  {">=", 4}, {"+", 5},  {"-", 5},   {"*", 6},   {"/", 6},  {"%", 6},    {"!", 7}};
  const auto found = kOperators.find(token);
  return found == kOperators.end() ? 0 : found->second;
}

bool is_in_ad_word(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_' || letter == '.';
}

/// A function's call is one token, which names no attribute and so is unknown.
std::size_t length_of_ad_token(std::string_view text) {
  if (text.front() == '"') return std::min(text.find('"', 1), text.size() - 1) + 1;
  auto length = static_cast<std::size_t>(std::ranges::find_if_not(text, is_in_ad_word) - text.begin());
  if (length == 0) {
    for (length = std::min<std::size_t>(text.size(), 3);
         length > 1 && precedence_of(text.substr(0, length)) == 0;)
      --length;
    return length;
  }
  if (precedence_of(text.substr(0, length)) > 0 || !trimmed(text.substr(length)).starts_with('('))
    return length;
  for (int depth = 0; length < text.size();) {
    const char letter = text[length++];
    depth += letter == '(' ? 1 : 0;
    if (letter == ')' && --depth == 0) break;
  }
  return length;
}

AdValue value_of_operand(std::string_view token, const ClassAdExpression::Attributes& attributes) {
  if (token.starts_with('"')) return std::string(token.substr(1, token.size() - 2));
  if (token == "true" || token == "false") return token == "true" ? 1.0 : 0.0;
  if (token == "undefined") return ClassAdExpression::Undefined{};
  if (std::isdigit(static_cast<unsigned char>(token.front())) != 0)
    return std::strtod(std::string(token).c_str(), nullptr);
  if (token.starts_with("my.") || token.starts_with("target.")) token.remove_prefix(token.find('.') + 1);
  const auto known = attributes.find(std::string(token));
  return known == attributes.end() ? AdValue() : known->second;
}

std::optional<bool> truth_of(const AdValue& value) {
  const double* const number = std::get_if<double>(&value);
  return number == nullptr ? std::nullopt : std::optional(*number != 0);
}

AdValue as_ad_value(bool truth) { return truth ? 1.0 : 0.0; }

template <class Side>
AdValue compare_sides(std::string_view sign, const Side& left, const Side& right) {
  if (sign == "==" || sign == "=?=" || sign == "is") return as_ad_value(left == right);
  if (sign == "!=" || sign == "=!=" || sign == "isnt") return as_ad_value(left != right);
  if (sign == "<" || sign == ">=") return as_ad_value((left < right) == (sign == "<"));
  if (sign == ">" || sign == "<=") return as_ad_value((left > right) == (sign == ">"));
  return {};
}

AdValue apply_operator(std::string_view sign, const AdValue& left, const AdValue& right) {
  const bool is_logical = sign == "&&" || sign == "||";
  const bool decisive = sign == "||";
  if (is_logical && (truth_of(left) == decisive || truth_of(right) == decisive)) return as_ad_value(decisive);
  if (std::holds_alternative<ClassAdExpression::Unknown>(left) ||
      std::holds_alternative<ClassAdExpression::Unknown>(right))
    return {};
  if (std::holds_alternative<ClassAdExpression::Undefined>(left) ||
      std::holds_alternative<ClassAdExpression::Undefined>(right)) {
    const bool is_identity = sign == "=?=" || sign == "=!=" || sign.starts_with("is");
    return is_identity ? compare_sides(sign, left.index(), right.index()) : ClassAdExpression::Undefined{};
  }
  if (left.index() != right.index()) return {};
  if (const auto* const text = std::get_if<std::string>(&left))
    return compare_sides(sign, *text, std::get<std::string>(right));
  return is_logical ? as_ad_value(!decisive)
                    : compare_sides(sign, std::get<double>(left), std::get<double>(right));
}

}  // namespace

/// This is Dijkstra's shunting-yard algorithm.
ClassAdExpression::ClassAdExpression(std::string_view text) {
  const std::string lower = "(" + in_lower_case(text) + ")";
  std::vector<std::string> waiting;
  std::vector<std::string> output;
  for (std::string_view rest = lower; !rest.empty();) {
    const std::string token(rest.substr(0, length_of_ad_token(rest)));
    rest = trimmed(rest.substr(token.size()));
    const int precedence = token == ")" ? 1 : precedence_of(token);
    for (; precedence > 0 && token != "!" && !waiting.empty() && precedence_of(waiting.back()) >= precedence;
         waiting.pop_back())
      output.push_back(waiting.back());
    if (token != ")") {
      (precedence > 0 || token == "(" ? waiting : output).push_back(token);
    } else if (waiting.empty()) {
      return;
    } else {
      waiting.pop_back();
    }
  }
  if (waiting.empty()) postfix_ = std::move(output);
}

std::optional<bool> ClassAdExpression::holds(const Attributes& attributes, bool if_undefined) const {
  std::vector<Value> stack;
  for (const std::string& token : postfix_) {
    if (precedence_of(token) == 0) {
      stack.push_back(value_of_operand(token, attributes));
      continue;
    }
    if (token == "!") stack.emplace_back(0.0);
    if (stack.size() < 2) return std::nullopt;
    Value result = apply_operator(token == "!" ? "==" : token, stack[stack.size() - 2], stack.back());
    stack.pop_back();
    stack.back() = std::move(result);
  }
  if (stack.size() != 1) return std::nullopt;
  return std::holds_alternative<Undefined>(stack.back()) ? if_undefined : truth_of(stack.back());
}

std::vector<int> ClassAdExpression::numbers() const {
  std::vector<int> all;
  for (const std::string& token : postfix_) {
    if (int number = 0; std::from_chars(token.data(), token.data() + token.size(), number).ec == std::errc())
      all.push_back(number);
  }
  return all;
}

}  // namespace weft::formats
