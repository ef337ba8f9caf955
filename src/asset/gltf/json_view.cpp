#include "asset/gltf/json_view.h"

#include <nlohmann/json.hpp>

#include "asset/import_job.h"
#include "asset/text_scanner.h"
#include "core/error.h"
#include "core/limits.h"

namespace tessera::gltf {

struct JsonFile {
  JsonFile(std::string file_name, std::string_view text)
      : name(std::move(file_name)), root(nlohmann::json::parse(text)) {}
  std::string name;
  nlohmann::json root;
};

namespace {

/// Places are searched for only when one is needed for a message.
bool find_place(const nlohmann::json& from, const nlohmann::json* target, int depth, std::string& place) {
  if (&from == target) return true;
  if (!from.is_structured() || depth == 0) return false;
  for (const auto& item : from.items()) {
    if (find_place(item.value(), target, depth - 1, place)) {
      place.insert(0, place.empty() ? item.key() : item.key() + ".");
      return true;
    }
  }
  return false;
}

/// At least the number of values in the text, each of which takes some 100 bytes once parsed.
int64_t count_values(std::string_view text) {
  int64_t count = 0;
  for (const char letter : text) count += letter == ',' || letter == '[' || letter == '{' ? 1 : 0;
  return count;
}

}  // namespace

Json Json::parse(std::string_view text, const std::string& name, std::shared_ptr<const JsonFile>& owner) {
  const std::string converted = is_utf16(text) ? utf8_of_utf16(text) : "";
  if (is_utf16(text)) text = converted;
  if (std::ssize(text) > limits::scene_values && count_values(text) > limits::scene_values) {
    fail_input("{}: its JSON has more than the limit of {} million values; simplify the model or split it", name,
               limits::scene_values / 1'000'000);
  }
  try {
    owner = std::make_shared<JsonFile>(name, text);
  } catch (const nlohmann::json::exception& error) {
    const std::string_view cause = error.what();
    fail_input("{}: its JSON is damaged or cut short: {}; export the model again", name,
               excerpt(cause.substr(cause.find("] ") + 2)));
  }
  return {owner.get(), &owner->root, nullptr, {}};
}

Json Json::operator[](std::string_view key) const {
  if (value_ == nullptr) return *this;
  if (!value_->is_object()) expected("an object");
  const auto member = value_->find(key);
  return {file_, member == value_->end() || member->is_null() ? nullptr : &*member, value_, key};
}

size_t Json::size() const {
  if (value_ != nullptr && !value_->is_array()) expected("a list");
  return value_ == nullptr ? 0 : value_->size();
}

Json Json::at(size_t index) const {
  if (index >= size()) expected(fmt::format("a list of at least {}", index + 1));
  return {file_, &(*value_)[index], value_, {}};
}

std::vector<Json> Json::items() const {
  std::vector<Json> list;
  for (size_t i = 0; i < size(); ++i) list.push_back(at(i));
  return list;
}

double Json::number() const {
  if (value_ == nullptr || !value_->is_number()) expected("a number");
  if (std::abs(value_->get<double>()) > std::numeric_limits<float>::max()) expected("a number that fits in a float");
  return value_->get<double>();
}

uint64_t Json::whole() const {
  // The bound keeps sums and products of offsets, strides and counts from overflowing.
  constexpr double largest = 1e12;
  const double value = value_ != nullptr && value_->is_number() ? value_->get<double>() : -1;
  if (value < 0 || value > largest || value != std::floor(value)) expected("a whole number from 0 to 10^12");
  return static_cast<uint64_t>(value);
}

const std::string& Json::text() const {
  if (value_ == nullptr || !value_->is_string()) expected("a string");
  return value_->get_ref<const std::string&>();
}

bool Json::flag() const {
  if (value_ != nullptr && !value_->is_boolean()) expected("true or false");
  return value_ != nullptr && value_->get<bool>();
}

void Json::require_size(size_t count) const {
  if (size() != count) fail(fmt::format("it has {} entries, but needs {}", size(), count));
}

size_t Json::index_in(const Json& list) const {
  if (whole() >= list.size()) {
    fail(fmt::format("{} is out of range, as \"{}\" has {} entries", whole(), list.key_, list.size()));
  }
  return whole();
}

void Json::expected(std::string_view what) const {
  if (value_ == nullptr) fail(fmt::format("it is absent, but must be {}", what));
  fail(fmt::format("it must be {}, not {}", what,
                   value_->is_structured() ? std::string("an ") + value_->type_name() : excerpt(value_->dump())));
}

void Json::fail(std::string_view cause) const {
  constexpr int deepest = 12;
  std::string place(value_ == nullptr ? key_ : "");
  find_place(file_->root, value_ == nullptr ? parent_ : value_, deepest, place);
  fail_input("{}: {}: {}; export the model again", file_->name, place.empty() ? "top level" : place, cause);
}

}  // namespace tessera::gltf
