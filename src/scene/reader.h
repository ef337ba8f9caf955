#pragma once

#include <filesystem>
#include <glm/vec3.hpp>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "core/rect.h"
#include "scene/color.h"
#include "scene/field_types.h"
#include "scene/value.h"

namespace tessera {

/// What a field allows. For a list or a vector, it holds for each number in it.
struct Rule {
  /// Leaves room to square any number in single precision.
  static constexpr double huge = 1e15;

  double min = -huge;
  double max = huge;
  bool above_min = false;  ///< `min` itself is not allowed.
  bool required = false;
  bool broadcast = false;   ///< One number may stand for a whole vector.
  bool optional_z = false;  ///< The schema lets a point have two numbers or three...
  bool no_z = false;        ///< ...and here it has two.
};

constexpr Rule required{.required = true};
constexpr Rule positive{.min = 0, .above_min = true};
constexpr Rule not_negative{.min = 0};
constexpr Rule zero_to_one{.min = 0, .max = 1};

/// An override that reaches into a value which is absent or not an object makes an object of it, and keeps the old
/// value under this key. No file can hold the key.
constexpr std::string_view overridden_value_key;

/// The long lists of a document that were read before, by their address and whether their points have no z.
using BulkCache = std::map<std::pair<const void*, bool>, std::pair<std::shared_ptr<const void>, uint64_t>>;

/// What reading one document needs and collects.
struct Reading {
  std::string file;
  std::filesystem::path folder;
  const BulkCache* known_lists = nullptr;
  BulkCache* new_lists = nullptr;
  std::vector<std::string> errors;
  size_t error_count = 0;  ///< Also those past the number worth printing.
  std::vector<std::filesystem::path> files;
};

/// A value's place in its document. It lives on the stack, and becomes text only for a message.
struct Place {
  Reading& reading;
  const Place* parent = nullptr;
  std::string_view key;
  size_t index = 0;

  Place at(std::string_view member) const { return {reading, this, member}; }
  Place at(size_t item) const { return {reading, this, {}, item}; }
  std::string path() const;
  void error(const std::string& cause) const;
  void warning(const std::string& cause) const;
  /// Reports "found X, expected Y".
  void mismatch(const Value& found, const std::string& expected) const;
};

/// "from 1 to 64", "above 0", or nothing; with a space before it.
std::string range_text(const Rule& rule);

// Each of these reports a bad value at its place, and leaves the member as it was.
void read(const Place& place, const Value& value, bool& member, const Rule& rule);
void read(const Place& place, const Value& value, int& member, const Rule& rule);
void read(const Place& place, const Value& value, uint32_t& member, const Rule& rule);
void read(const Place& place, const Value& value, double& member, const Rule& rule);
void read(const Place& place, const Value& value, std::string& member, const Rule& rule);
void read(const Place& place, const Value& value, std::filesystem::path& member, const Rule& rule);
void read(const Place& place, const Value& value, Color& member, const Rule& rule);
void read(const Place& place, const Value& value, Rect& member, const Rule& rule);
void read(const Place& place, const Value& value, Selector& member, const Rule& rule);
void read(const Place& place, const Value& value, Value& member, const Rule& rule);
void read_name(const Place& place, const Value& value, std::string_view names, int& index);
void read_components(const Place& place, const Value& value, std::span<double> member, const Rule& rule, bool whole);

}  // namespace tessera
