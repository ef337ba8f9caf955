#include "scene/keyframes.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "scene/fields.h"

namespace tessera {
namespace {

std::optional<Color> as_color(const Value& value) {
  Reading reading;
  Color color;
  read(Place{reading}, value, color, {});
  return reading.error_count == 0 ? std::optional(color) : std::nullopt;
}

/// Nothing, if the two are not numbers, colours or lists of one shape.
std::optional<Value> blend(const Value& from, const Value& to, double share) {
  if (from.number() != nullptr && to.number() != nullptr) {
    return Value::in_between(std::lerp(*from.number(), *to.number(), share));
  }
  if (from.list() != nullptr && to.list() != nullptr && from.list()->size() == to.list()->size()) {
    Value::List list;
    for (size_t i = 0; i < from.list()->size(); ++i) {
      const auto item = blend((*from.list())[i], (*to.list())[i], share);
      if (!item) return std::nullopt;
      list.push_back(*item);
    }
    return list;
  }
  const auto first = as_color(from);
  const auto second = as_color(to);
  if (!first || !second) return std::nullopt;
  const auto mixed = [&](int i) { return std::lerp(double{first->rgba[i]}, double{second->rgba[i]}, share); };
  return fmt::format("rgba({},{},{},{})", mixed(0) * 255, mixed(1) * 255, mixed(2) * 255, mixed(3));
}

}  // namespace

Value Track::at(double time) const {
  const auto next = std::ranges::upper_bound(keys, time, {}, &Key::time);
  if (next == keys.begin()) return next->value;
  const Key& last = *(next - 1);
  if (next == keys.end() || ease == Ease::step || time == last.time) return last.value;
  const double share = (time - last.time) / (next->time - last.time);
  return blend(last.value, next->value, ease == Ease::smooth ? share * share * (3 - 2 * share) : share).value();
}

void describe(Fields& f, Track& track) {
  f.title("track",
          "One field's values over time. Before the first key and after the last, it holds still. A list "
          "alone stands for `keys`.",
          "keys");
  std::vector<std::vector<Value>> pairs;
  f("keys", pairs, "Pairs of [seconds, value], in order of time. Values are numbers, colours or lists of them.",
    required);
  f("ease", track.ease, "How it moves between keys. `step` takes values of any kind.");
  f.refuse_if(pairs.empty(), "keys", "is empty; add a pair of [seconds, value]");
  if (!f.sound()) return;
  const Place list = f.place().at("keys");
  for (size_t i = 0; i < pairs.size(); ++i) {
    const Place place = list.at(i);
    if (pairs[i].size() != 2) return place.mismatch(pairs[i], "a pair of [seconds, value]");
    Track::Key key{.value = pairs[i][1]};
    read(place, pairs[i][0], key.time, {});
    if (i > 0 && key.time <= track.keys.back().time) return place.error("must be later than the key before it");
    if (i > 0 && track.ease != Ease::step && !blend(track.keys.back().value, key.value, 0)) {
      return place.error("cannot be blended with the key before it; use values of one shape, or \"ease\": \"step\"");
    }
    track.keys.push_back(key);
  }
}

}  // namespace tessera
