#include "regress/changes.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <tuple>

#include "core/text.h"

namespace tessera {
namespace {

constexpr size_t most_named = 8;

using Objects = std::vector<const ObjectRecord*>;

Objects addresses(const std::vector<ObjectRecord>& objects) {
  Objects result;
  result.reserve(objects.size());
  for (const ObjectRecord& object : objects) result.push_back(&object);
  return result;
}

/// Takes the pairs that have the same key out of both lists, and calls `paired` with each.
template <class Key, class Paired>
void pair_off(Objects& before, Objects& after, Key key, Paired paired) {
  std::multimap<decltype(key(ObjectRecord())), const ObjectRecord**> waiting;
  for (const ObjectRecord*& object : before) waiting.emplace(key(*object), &object);
  std::erase_if(after, [&](const ObjectRecord* object) {
    const auto match = waiting.lower_bound(key(*object));
    if (match == waiting.end() || match->first != key(*object)) return false;
    paired(**match->second, *object);
    *match->second = nullptr;
    waiting.erase(match);
    return true;
  });
  std::erase(before, nullptr);
}

std::string count_of(const ObjectRecord& object) { return counted(object.primitives, object.unit); }

std::string place(const Rect& r) {
  return r.empty() ? "out of view" : fmt::format("{}x{} at ({}, {})", r.width, r.height, r.x, r.y);
}

std::vector<std::string> shortened(std::vector<std::string> lines) {
  if (const size_t count = lines.size(); count > most_named + 1) {
    lines.resize(most_named);
    lines.push_back(fmt::format("and {} more", with_commas(count - most_named)));
  }
  return lines;
}

}  // namespace

std::vector<std::string> count_changes(const GoldenRecord& before, const GoldenRecord& after) {
  const bool same_driver = before.renderer == after.renderer;
  const auto count = [&](const ObjectRecord& o) { return same_driver || !o.driver_dependent ? count_of(o) : ""; };
  const auto nothing = [](const ObjectRecord&, const ObjectRecord&) {};
  Objects old = addresses(before.objects);
  Objects now = addresses(after.objects);
  std::vector<std::string> lines;
  const auto report = [&](const ObjectRecord& a, const ObjectRecord& b) {
    if (count(a).empty() || count(b).empty()) return;
    lines.push_back(
        fmt::format("{}: {} → {}", b.name, a.unit == b.unit ? with_commas(a.primitives) : count_of(a), count_of(b)));
  };
  // An object with no name is known by its place in the list, so names cannot be trusted until those that only
  // changed places are out of the way.
  pair_off(
      old, now, [&](const ObjectRecord& o) { return count(o) + place(o.extent); }, nothing);
  pair_off(
      old, now, [&](const ObjectRecord& o) { return std::pair(o.name, count(o)); }, nothing);
  pair_off(
      old, now, [](const ObjectRecord& o) { return o.name; }, report);
  pair_off(old, now, count, nothing);
  for (const ObjectRecord* object : old)
    lines.push_back(fmt::format("{}: removed, with its {}", object->name, count_of(*object)));
  for (const ObjectRecord* object : now)
    lines.push_back(fmt::format("{}: added, with {}", object->name, count_of(*object)));
  return shortened(lines);
}

std::vector<std::string> objects_involved(const GoldenRecord& before, const GoldenRecord& after,
                                          const Comparison& comparison) {
  const auto involved = [&](const ObjectRecord& object) {
    return std::ranges::any_of(comparison.regions,
                               [&](const Rect& r) { return !intersection(r, object.extent).empty(); });
  };
  Objects old = addresses(before.objects);
  Objects now = addresses(after.objects);
  std::vector<std::string> lines;
  pair_off(
      old, now, [](const ObjectRecord& o) { return o.name; },
      [&](const ObjectRecord& a, const ObjectRecord& b) {
        if (a.extent != b.extent && (involved(a) || involved(b))) {
          lines.push_back(fmt::format("{}: was {}, is now {}", b.name, place(a.extent), place(b.extent)));
        }
      });
  lines = shortened(lines);
  // The object that fits the change most closely is the likeliest cause.
  now = addresses(after.objects);
  std::erase_if(now, [&](const ObjectRecord* object) { return !involved(*object); });
  std::ranges::stable_sort(now, std::greater(), [&](const ObjectRecord* object) {
    const Rect common = intersection(object->extent, comparison.where);
    const Rect both = enclosing(object->extent, comparison.where);
    return 1.0 * common.width * common.height / both.width / both.height;
  });
  std::vector<std::string> names;
  for (const ObjectRecord* object : now) names.push_back(object->name);
  if (!names.empty()) lines.push_back(fmt::format("in the changed area: {}", join(shortened(names), ", ")));
  return lines;
}

}  // namespace tessera
