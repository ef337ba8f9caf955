#include "image/comparison_json.h"

#include <cmath>
#include <nlohmann/json.hpp>

namespace tessera {

using Json = nlohmann::ordered_json;

Json rect_json(const Rect& rect) { return {rect.x, rect.y, rect.width, rect.height}; }

Json comparison_json(const Comparison& comparison) {
  constexpr size_t most_regions = 50;
  Json regions = Json::array();
  for (const Rect& region : comparison.regions) {
    if (regions.size() < most_regions) regions.push_back(rect_json(region));
  }
  return {{"verdict", verdict_name(comparison.verdict)},
          {"reason", comparison.reason},
          {"where", comparison.where.empty() ? Json() : rect_json(comparison.where)},
          {"regions", regions},
          {"differing_pixels", comparison.differing_pixels},
          {"mean_error", comparison.mean_error},
          {"worst_error", comparison.worst_error},
          {"severity", std::round(comparison.severity * 1000) / 1000}};
}

std::string json_text(const Json& value) { return value.dump(2, ' ', false, Json::error_handler_t::replace) + "\n"; }

}  // namespace tessera
