#pragma once

#include <glm/vec4.hpp>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

namespace tessera::gltf {

struct JsonFile;

/// A value in a glTF file's JSON, or one that is absent. Reading it as what it is not is bad input, and the message
/// gives its place.
class Json {
 public:
  /// The views of a file last as long as `owner`.
  static Json parse(std::string_view text, const std::string& name, std::shared_ptr<const JsonFile>& owner);

  explicit operator bool() const { return value_ != nullptr; }

  /// `key` must outlive the result.
  Json operator[](std::string_view key) const;
  Json extension(std::string_view name) const { return (*this)["extensions"][name]; }

  /// An absent list is empty.
  size_t size() const;
  Json at(size_t index) const;
  std::vector<Json> items() const;

  /// Each of these fails on an absent value, unless it is given a fallback.
  double number() const;
  double number(double fallback) const { return *this ? number() : fallback; }
  uint64_t whole() const;
  uint64_t whole(uint64_t fallback) const { return *this ? whole() : fallback; }
  const std::string& text() const;
  std::string text(const char* fallback) const { return *this ? text() : fallback; }
  bool flag() const;  ///< Absent is false.

  template <int length>
  glm::vec<length, double> vector(glm::vec<length, double> fallback) const {
    if (*this) require_size(length);
    for (int i = 0; *this && i < length; ++i) fallback[i] = at(i).number();
    return fallback;
  }

  void require_size(size_t count) const;

  /// This value as a number of one of the entries of `list`, and that entry.
  size_t index_in(const Json& list) const;
  Json entry_of(const Json& list) const { return list.at(index_in(list)); }

  [[noreturn]] void fail(std::string_view cause) const;

 private:
  Json(const JsonFile* file, const nlohmann::json* value, const nlohmann::json* parent, std::string_view key)
      : file_(file), value_(value), parent_(parent), key_(key) {}
  [[noreturn]] void expected(std::string_view what) const;

  const JsonFile* file_;
  const nlohmann::json* value_;
  const nlohmann::json* parent_;  ///< With `key_`, the place of an absent value.
  std::string_view key_;
};

}  // namespace tessera::gltf
