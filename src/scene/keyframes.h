#pragma once

#include "scene/field_types.h"
#include "scene/value.h"

namespace tessera {

enum class Ease { linear, smooth, step };
constexpr std::string_view names_of(Ease /*tag*/) { return "linear smooth step"; }

/// One field's values over time.
struct Track {
  struct Key {
    double time = 0;
    Value value;
  };

  std::vector<Key> keys;  ///< At least one, in order of time.
  Ease ease = Ease::linear;

  Value at(double time) const;
};

void describe(Fields& f, Track& track);

}  // namespace tessera
