#include "scene/reader.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/error.h"
#include "core/files.h"
#include "core/log.h"
#include "core/text.h"
#include "scene/json.h"

namespace tessera {
namespace {

constexpr size_t errors_worth_printing = 50;

std::string shown(const Value& value) {
  if (value.list() != nullptr && value.list()->size() > 8) return "a list of " + with_commas(value.list()->size());
  if (value.members() != nullptr) return "an object";
  const std::string text = to_json(value);
  return text.size() > 80 ? text.substr(0, 77) + "..." : text;
}

std::string suggestion(const Value& value, std::span<const std::string> known) {
  const auto nearest = value.text() != nullptr ? nearest_word(*value.text(), known) : std::nullopt;
  return nearest ? fmt::format("; did you mean \"{}\"?", *nearest) : "";
}

void read_number(const Place& place, const Value& value, double& member, const Rule& rule, bool whole) {
  if (const double* given = value.number()) {
    const double number = whole && value.is_in_between() ? std::round(*given) : *given;
    const bool in_range = (rule.above_min ? number > rule.min : number >= rule.min) && number <= rule.max;
    if (in_range && (!whole || number == std::round(number))) {
      member = number;
      return;
    }
  }
  const char* mend = "";
  if (value.text() != nullptr && parse_number(trim(*value.text()))) mend = "; remove the quotes";
  if (value.number() != nullptr && std::abs(*value.number()) > Rule::huge) mend = ", of a size up to 1e15";
  place.mismatch(value, fmt::format("a {}number{}{}", whole ? "whole " : "", range_text(rule), mend));
}

template <class Integer>
void read_integer(const Place& place, const Value& value, Integer& member, Rule rule) {
  rule.min = std::max<double>(rule.min, std::numeric_limits<Integer>::min());
  rule.max = std::min<double>(rule.max, std::numeric_limits<Integer>::max());
  double number = member;
  read_number(place, value, number, rule, true);
  member = static_cast<Integer>(number);
}

/// An override of single components, such as `rotation.1`, laid over the old value or the default.
void read_overridden_components(const Place& place, const Value& value, std::span<double> member, const Rule& rule,
                                bool whole) {
  for (const auto& [key, item] : *value.members()) {
    const auto index = parse_integer(key);
    if (key == overridden_value_key) {
      if (!item.is_null()) read_components(place, item, member, rule, whole);
    } else if (index && *index >= 0 && *index < std::ssize(member)) {
      read_number(place.at(key), item, member[*index], rule, whole);
    } else {
      place.at(key).error(fmt::format("no such component; they are numbered 0 to {}", member.size() - 1));
    }
  }
}

}  // namespace

std::string Place::path() const {
  if (parent == nullptr) return "";
  const std::string before = parent->path();
  return before + (before.empty() ? "" : ".") + (key.empty() ? std::to_string(index) : std::string(key));
}

void Place::error(const std::string& cause) const {
  if (++reading.error_count > errors_worth_printing) return;
  reading.errors.push_back(fmt::format("{}: {}{}{}", reading.file, path(), parent != nullptr ? ": " : "", cause));
}

void Place::warning(const std::string& cause) const {
  log_warning(fmt::format("{}: {}: {}", reading.file, path(), cause));
}

void Place::mismatch(const Value& found, const std::string& expected) const {
  error(fmt::format("found {}, expected {}", shown(found), expected));
}

std::string range_text(const Rule& rule) {
  const bool has_max = rule.max < Rule::huge;
  const std::string min = format_number(rule.min);
  const std::string max = format_number(rule.max);
  if (rule.above_min) return " above " + min + (has_max ? ", up to " + max : "");
  if (rule.min > -Rule::huge) return " from " + min + (has_max ? " to " + max : " up");
  return has_max ? " up to " + max : "";
}

std::string_view nth_name(std::string_view names, int index) { return split(names, ' ').at(index); }

void read(const Place& place, const Value& value, bool& member, const Rule& /*rule*/) {
  if (value.flag() == nullptr) return place.mismatch(value, "true or false, without quotes");
  member = *value.flag();
}

void read(const Place& place, const Value& value, int& member, const Rule& rule) {
  read_integer(place, value, member, rule);
}

void read(const Place& place, const Value& value, uint32_t& member, const Rule& rule) {
  read_integer(place, value, member, rule);
}

void read(const Place& place, const Value& value, double& member, const Rule& rule) {
  read_number(place, value, member, rule, false);
}

void read(const Place& place, const Value& value, std::string& member, const Rule& /*rule*/) {
  if (value.text() == nullptr || value.text()->empty()) return place.mismatch(value, "some text in quotes");
  member = *value.text();
}

void read(const Place& place, const Value& value, fs::path& member, const Rule& /*rule*/) {
  if (value.text() == nullptr || value.text()->empty()) return place.mismatch(value, "a file's path in quotes");
  // A lone "-" must not come to mean standard input.
  const fs::path path = place.reading.folder / (*value.text() == "-" ? "./-" : *value.text());
  place.reading.files.push_back(path);
  std::error_code error;
  if (!fs::is_regular_file(path, error)) {
    // In JSON, the "\t" of "maps\tile.png" is a tab.
    const bool from_windows = value.text()->find_first_of("\\\b\f\n\r\t") != std::string::npos;
    return place.error(fmt::format("there is no file {}; paths are relative to the scene file{}",
                                   to_json(path.string()), from_windows ? ", and written with / between folders" : ""));
  }
  member = path;
}

void read(const Place& place, const Value& value, Color& member, const Rule& /*rule*/) {
  if (const auto color = value.text() != nullptr ? parse_color(*value.text()) : std::nullopt) {
    member = *color;
    return;
  }
  const Value::List* list = value.list();
  if (list == nullptr || list->size() < 3 || list->size() > 4) {
    return place.mismatch(value,
                          "a colour: \"#rrggbb\", \"rgba(255, 0, 0, 0.5)\", a basic CSS name, or 3 or 4 numbers "
                          "from 0 to 1" +
                              suggestion(value, color_names()));
  }
  if (std::ranges::any_of(*list, [](const Value& v) { return v.number() != nullptr && *v.number() > 1; })) {
    return place.mismatch(value, "numbers from 0 to 1; for values from 0 to 255 write \"rgb(255, 128, 0)\"");
  }
  std::array<double, 4> parts{1, 1, 1, 1};
  read_components(place, value, std::span(parts).first(list->size()), zero_to_one, false);
  member.rgba = {parts[0], parts[1], parts[2], parts[3]};
}

void read(const Place& place, const Value& value, Rect& member, const Rule& /*rule*/) {
  std::array<double, 4> parts{};
  read_components(place, value, parts, {.min = -32768, .max = 32768}, true);
  if (parts[2] < 0 || parts[3] < 0) return place.mismatch(value, "[x, y, width, height] with no negative size");
  member = {static_cast<int>(parts[0]), static_cast<int>(parts[1]), static_cast<int>(parts[2]),
            static_cast<int>(parts[3])};
}

void read(const Place& place, const Value& value, Selector& member, const Rule& /*rule*/) {
  if (value.text() == nullptr && value.number() == nullptr) return place.mismatch(value, "a name or a number");
  member.text = to_label(value);
}

void read(const Place& /*place*/, const Value& value, Value& member, const Rule& /*rule*/) { member = value; }

void read_name(const Place& place, const Value& value, std::string_view names, int& index) {
  const auto words = split(names, ' ');
  const auto found = value.text() != nullptr ? std::ranges::find(words, *value.text()) : words.end();
  if (found != words.end()) {
    index = static_cast<int>(found - words.begin());
    return;
  }
  const std::vector<std::string> known(words.begin(), words.end());
  place.mismatch(value, "one of " + join(known, ", ") + suggestion(value, known));
}

void read_components(const Place& place, const Value& value, std::span<double> member, const Rule& rule, bool whole) {
  if (rule.no_z) member = member.first(2);
  if (const Value::List* list = value.list(); list != nullptr && list->size() == member.size()) {
    for (size_t i = 0; i < member.size(); ++i) read_number(place.at(i), (*list)[i], member[i], rule, whole);
  } else if (rule.broadcast && value.number() != nullptr) {
    read_number(place, value, member[0], rule, whole);
    std::ranges::fill(member, member[0]);
  } else if (value.find(overridden_value_key) != nullptr) {
    read_overridden_components(place, value, member, rule, whole);
  } else {
    place.mismatch(value, fmt::format("{}a list of {} numbers", rule.broadcast ? "a number or " : "", member.size()));
  }
}

}  // namespace tessera
