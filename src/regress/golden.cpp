#include "regress/golden.h"

#include <nlohmann/json.hpp>

#include "core/error.h"
#include "image/comparison_json.h"
#include "image/encode.h"
#include "image/png_chunks.h"

namespace tessera {
namespace {

using Json = nlohmann::ordered_json;

constexpr int format_version = 1;
constexpr std::string_view keyword("tessera\0", 8);

}  // namespace

std::string encode_golden(const Image& image, const GoldenRecord& record) {
  Json objects = Json::array();
  for (const ObjectRecord& object : record.objects) {
    objects.push_back({{"name", object.name},
                       {"primitives", object.primitives},
                       {"unit", object.unit},
                       {"driver_dependent", object.driver_dependent},
                       {"extent", rect_json(object.extent)}});
  }
  const Json root{{"version", format_version}, {"renderer", record.renderer}, {"objects", std::move(objects)}};
  // A tEXt chunk is Latin-1, so other characters are written as JSON's escapes.
  const std::string text = std::string(keyword) + root.dump(-1, ' ', true, Json::error_handler_t::replace);
  return with_png_chunk(encode_png(image), {"tEXt", text});
}

GoldenRecord parse_golden_record(std::string_view text, const std::string& name) {
  try {
    const Json root = parse_shallow_json(text);
    if (const uint64_t version = whole_number(root.at("version")); version > format_version) {
      fail_input("{}: its record has version {}, but this tessera reads up to {}; upgrade tessera", name, version,
                 format_version);
    }
    GoldenRecord record{root.at("renderer")};
    for (const Json& object : root.at("objects").get_ref<const Json::array_t&>()) {
      record.objects.push_back({object.at("name"), whole_number(object.at("primitives")), object.at("unit"),
                                object.at("driver_dependent"), rect_from_json(object.at("extent"))});
    }
    return record;
  } catch (const Json::exception&) {
    fail_input(
        "{}: its \"tessera\" text chunk is damaged; restore the file, or make it again with `tessera test --update`",
        name);
  }
}

std::optional<GoldenRecord> read_golden_record(std::string_view png, const std::string& name) {
  for (const PngChunk& chunk : png_chunks(png, name)) {
    if (chunk.type == "tEXt" && chunk.data.starts_with(keyword))
      return parse_golden_record(chunk.data.substr(keyword.size()), name);
  }
  return std::nullopt;
}

}  // namespace tessera
