#include "scene/json.h"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <unordered_set>

#include "core/error.h"
#include "core/limits.h"
#include "core/text.h"

namespace tessera {
namespace {

/// Lets the builder see how far the parser has read, which nlohmann tells only for its own errors.
struct Cursor {
  using iterator_category = std::input_iterator_tag;
  using value_type = char;
  using difference_type = std::ptrdiff_t;
  using pointer = const char*;
  using reference = const char&;

  const char** position;

  reference operator*() const { return **position; }
  Cursor& operator++() {
    ++*position;
    return *this;
  }
  bool operator==(const Cursor& other) const { return *position == *other.position; }
};

/// Receives nlohmann's parsing events.
class ValueBuilder {
 public:
  ValueBuilder(std::string_view text, const std::string& name) : text_(text), name_(name), read_to_(text.data()) {}

  Value build() {
    const char* end = text_.data() + text_.size();
    nlohmann::json::sax_parse(Cursor{&read_to_}, Cursor{&end}, this, nlohmann::json::input_format_t::json, true, true);
    // The parser takes a zero byte for the end of the text.
    if (const size_t zero = text_.find('\0'); zero != std::string_view::npos) fail_at(zero, "a zero byte; remove it");
    return values_.front();
  }

  bool null() { return add(Value()); }
  bool boolean(bool flag) { return add(flag); }
  bool number_integer(int64_t number) { return add(number); }
  bool number_unsigned(uint64_t number) { return add(number); }
  bool number_float(double number, const std::string& /*text*/) { return add(number); }
  bool string(std::string& text) { return add(checked(text)); }
  static bool binary(nlohmann::json::binary_t& /*bytes*/) { return false; }
  bool start_array(size_t /*size*/) { return open(); }
  bool start_object(size_t /*size*/) { return open(); }

  bool key(std::string& key) {
    Level& level = levels_.back();
    const size_t start = offset() - std::min(offset(), key.size() + 2);
    if (key.empty()) fail_at(start, "an empty key; give it a name");
    if (!level.seen.insert(key).second) {
      fail_at(start, fmt::format("duplicate key \"{}\"; keep only one of them", key));
    }
    level.keys.push_back(checked(key));
    return true;
  }

  bool end_array() {
    Value::List list(std::make_move_iterator(values_.begin() + levels_.back().start),
                     std::make_move_iterator(values_.end()));
    return close(std::move(list));
  }

  bool end_object() {
    Level& level = levels_.back();
    Value::Members members;
    members.reserve(level.keys.size());
    for (size_t i = 0; i < level.keys.size(); ++i) {
      members.emplace_back(std::move(level.keys[i]), std::move(values_[level.start + i]));
    }
    return close(std::move(members));
  }

  bool parse_error(size_t position, const std::string& /*token*/, const std::exception& error) {
    const size_t at = std::min(position - 1, text_.size());
    const std::string_view what = error.what();
    if (what.find("unexpected ']'") != std::string_view::npos ||
        (what.find("unexpected '}'") != std::string_view::npos && what.find("object key") != std::string_view::npos)) {
      const size_t comma = text_.find(',', last_value_end_);
      if (comma < at) fail_at(comma, "a trailing comma; remove it");
    }
    const size_t dash = what.find(" - ");
    const std::string_view cause = what.substr(dash != std::string_view::npos ? dash + 3 : what.find("] ") + 2);
    fail_at(at, fmt::format("{}{}", cause.substr(0, 160), advice(at, cause)));
  }

 private:
  struct Level {
    size_t start;
    std::vector<std::string> keys;
    std::unordered_set<std::string> seen;
  };

  size_t offset() const { return read_to_ - text_.data(); }

  std::string_view advice(size_t at, std::string_view cause) const {
    const auto says = [&](std::string_view words) { return cause.find(words) != std::string_view::npos; };
    const std::string_view rest = text_.substr(at);
    if (trim(text_).empty()) return "; the file is empty";
    if (says("UTF-8")) return "; save the file as UTF-8";
    if (says("backslash")) return "; write paths with / or \\\\";
    if (rest.starts_with('\'') || rest.starts_with("\xE2\x80")) return "; strings take straight double quotes";
    if (rest.starts_with("\xC2\xA0")) return "; replace the no-break space with a plain one";
    if (rest.starts_with("NaN") || rest.starts_with("Infinity") || says("overflow")) return "; numbers must be finite";
    if (rest.starts_with("True") || rest.starts_with("False") || rest.starts_with("None"))
      return "; write true, false or null";
    if (rest.starts_with('#')) return "; comments start with //, and colours go in quotes";
    if (says("end of input")) return "; check that the file is whole and that its brackets match";
    if (says("expected '}'") || says("expected ']'")) return "; is a comma missing before this?";
    return "";
  }

  [[noreturn]] void fail_at(size_t at, const std::string& cause) const {
    const std::string_view before = text_.substr(0, at);
    const std::string_view line = before.substr(before.rfind('\n') + 1);
    const auto column = std::ranges::count_if(line, [](char c) { return (c & 0xC0) != 0x80; });
    fail_input("{}:{}:{}: {}", name_, std::ranges::count(before, '\n') + 1, column + 1, cause);
  }

  std::string checked(std::string& text) const {
    if (text.find('\0') != std::string::npos) fail_at(offset() - 1, "a string holds \\u0000; remove it");
    return std::move(text);
  }

  bool add(Value value) {
    if (++count_ > limits::scene_values) {
      fail_at(offset(), fmt::format("more than {} values; put large meshes in a model file", with_commas(count_ - 1)));
    }
    values_.push_back(std::move(value));
    last_value_end_ = offset() - 1;  // After a number, the parser has read one more character.
    return true;
  }

  bool open() {
    if (levels_.size() >= limits::json_depth) {
      fail_at(offset() - 1, fmt::format("nested deeper than the limit of {} levels", limits::json_depth));
    }
    levels_.push_back({values_.size()});
    return true;
  }

  bool close(Value value) {
    values_.resize(levels_.back().start);
    levels_.pop_back();
    return add(std::move(value));
  }

  std::string_view text_;
  const std::string& name_;
  const char* read_to_;
  std::vector<Level> levels_;
  std::vector<Value> values_;  ///< Those of all the open levels, outermost first.
  int64_t count_ = 0;
  size_t last_value_end_ = 0;
};

nlohmann::ordered_json convert(const Value& value) {
  if (const bool* flag = value.flag()) return *flag;
  if (const std::string* text = value.text()) return *text;
  if (const double* number = value.number()) {
    if (*number == std::round(*number) && std::abs(*number) < 1e15) return static_cast<int64_t>(*number);
    return *number;
  }
  nlohmann::ordered_json result;
  if (const Value::List* list = value.list()) {
    result = nlohmann::ordered_json::array();
    for (const Value& item : *list) result.push_back(convert(item));
  } else if (const Value::Members* members = value.members()) {
    result = nlohmann::ordered_json::object();
    for (const auto& [key, item] : *members) result[key] = convert(item);
  }
  return result;
}

}  // namespace

Value parse_json(std::string_view text, const std::string& name) {
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF") || text.substr(0, 2).find('\0') < 2) {
    fail_input("{}:1:1: the text is UTF-16 or binary; save it as UTF-8", name);
  }
  return ValueBuilder(text, name).build();
}

std::string to_json(const Value& value, int indent) {
  return convert(value).dump(indent, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::string to_label(const Value& value) {
  if (const double* number = value.number()) return format_number(*number);
  return value.text() != nullptr ? *value.text() : to_json(value);
}

}  // namespace tessera
