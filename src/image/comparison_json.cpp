#include "image/comparison_json.h"

#include <cmath>
#include <nlohmann/json.hpp>

#include "core/limits.h"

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

Json parse_shallow_json(std::string_view text) {
  int depth = 0;
  bool quoted = false;
  for (size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '"') quoted = !quoted;
    if (text[i] == '\\')
      ++i;
    else if (!quoted && (text[i] == '[' || text[i] == '{'))
      ++depth;
    else if (!quoted && (text[i] == ']' || text[i] == '}'))
      --depth;
    if (depth > limits::json_depth) throw Json::other_error::create(501, "nested too deeply", nullptr);
  }
  return Json::parse(text);
}

uint64_t whole_number(const Json& value) { return value.get_ref<const Json::number_unsigned_t&>(); }

Rect rect_from_json(const Json& value) {
  const auto at = [&](size_t i) {
    return static_cast<int>(std::min<uint64_t>(whole_number(value.at(i)), limits::image_side));
  };
  return {at(0), at(1), at(2), at(3)};
}

Comparison comparison_from_json(const Json& value) {
  Comparison comparison{.reason = value.at("reason"),
                        .where = value.at("where").is_null() ? Rect{} : rect_from_json(value.at("where")),
                        .differing_pixels = static_cast<int64_t>(whole_number(value.at("differing_pixels"))),
                        .mean_error = value.at("mean_error"),
                        .worst_error = value.at("worst_error"),
                        .severity = value.at("severity")};
  while (comparison.verdict != Verdict::over_limit && value.at("verdict") != verdict_name(comparison.verdict)) {
    comparison.verdict = static_cast<Verdict>(static_cast<int>(comparison.verdict) + 1);
  }
  for (const Json& region : value.at("regions")) comparison.regions.push_back(rect_from_json(region));
  return comparison;
}

}  // namespace tessera
