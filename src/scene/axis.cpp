#include "scene/axis.h"

#include <algorithm>
#include <cmath>

#include "core/error.h"
#include "core/limits.h"
#include "core/text.h"
#include "scene/override.h"

namespace tessera {
namespace {

/// Commas inside brackets, parentheses and quotes do not split.
std::vector<std::string_view> split_items(std::string_view text, const std::string& place) {
  std::vector<std::string_view> items;
  int depth = 0;
  bool quoted = false;
  size_t start = 0;
  for (size_t i = 0; i < text.size() && depth >= 0; ++i) {
    const char c = text[i];
    if (quoted && c == '\\') ++i;
    if (c == '"') quoted = !quoted;
    if (quoted) continue;
    if (c == '[' || c == '(' || c == '{') ++depth;
    if (c == ']' || c == ')' || c == '}') --depth;
    if (c == ',' && depth == 0) {
      items.push_back(trim(text.substr(start, i - start)));
      start = i + 1;
    }
  }
  if (depth != 0 || quoted) fail_input("{}: the brackets or quotes in \"{}\" do not match", place, text);
  items.push_back(trim(text.substr(start)));
  return items;
}

/// Returns false if the text does not start like a range.
bool append_range(std::string_view text, std::vector<Value>& values, const std::string& place) {
  const size_t dots = text.find("..");
  const auto first = parse_number(trim(text.substr(0, dots)));
  if (dots == std::string_view::npos || !first) return false;
  const auto parts = split(text.substr(dots + 2), ':');
  const auto last = parse_number(trim(parts[0]));
  const auto step = parse_number(parts.size() > 1 ? trim(parts[1]) : "1");
  if (!last || !step || parts.size() > 2 || parts[0].starts_with('.'))
    fail_input("{}: \"{}\" is not a range; write 1..64 or 1..8:0.5", place, text);
  if (*step == 0 || (*step < 0 && *last > *first)) {
    fail_input("{}: the step of \"{}\" never reaches its end; use a step above 0", place, text);
  }
  const double steps = std::floor(std::abs((*last - *first) / *step) + 1e-9);
  if (!(steps + static_cast<double>(values.size()) < limits::frames)) {
    fail_input("{}: \"{}\" has more values than the limit of {}", place, text, with_commas(limits::frames));
  }
  // Rounding to 13 digits of the range's size drops binary noise, so that three steps of 0.1 are 0.3.
  const double size = std::max({std::abs(*first), std::abs(*last), 1e-280});
  const int decimals = std::max(0, 12 - static_cast<int>(std::floor(std::log10(size))));
  for (int i = 0; i <= steps; ++i) {
    const double value = *first + i * std::copysign(*step, *last - *first);
    values.emplace_back(parse_number(fmt::format("{:.{}f}", value, decimals)).value_or(*last));
  }
  return true;
}

}  // namespace

std::vector<Value> parse_values(std::string_view text, const std::string& place) {
  std::vector<Value> values;
  for (const std::string_view item : split_items(text, place)) {
    if (item.empty()) fail_input("{}: a value is missing in \"{}\"; write 1..64, 1..8:0.5 or 1,2,4", place, text);
    if (!append_range(item, values, place)) values.push_back(parse_value(item));
  }
  return values;
}

}  // namespace tessera
