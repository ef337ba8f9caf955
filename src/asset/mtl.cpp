#include "asset/mtl.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "asset/document.h"
#include "asset/packing.h"
#include "asset/text_scanner.h"
#include "asset/vertex_color.h"
#include "core/files.h"
#include "core/text.h"

namespace tessera {
namespace {

constexpr std::array<std::string_view, 9> value_keywords{"kd", "ks", "ke", "ns", "d", "tr", "pr", "pm", "illum"};
constexpr std::array<std::string_view, 9> map_keywords{"map_kd", "map_ke",   "map_d", "map_pr",  "map_pm",
                                                       "bump",   "map_bump", "norm",  "map_norm"};

std::string_view unquoted(std::string_view text) {
  return text.size() >= 2 && text.front() == '"' && text.back() == '"' ? text.substr(1, text.size() - 2) : text;
}

/// Reads the options that come before a map's file name.
void read_map_options(TextScanner& scanner, TextureUse& use, float& strength) {
  constexpr std::array<std::string_view, 7> with_word{"-blendu",  "-blendv", "-cc",        "-clamp",
                                                      "-imfchan", "-type",   "-colorspace"};
  constexpr std::array<std::string_view, 7> with_numbers{"-o", "-s", "-t", "-bm", "-mm", "-boost", "-texres"};
  glm::vec3 offset(0);
  glm::vec3 scale(1);
  while (scanner.more_on_line()) {
    const std::string_view start = scanner.remaining().substr(0, 12);
    const std::string option = lowercase(start.substr(0, start.find_first_of(" \t")));
    const bool takes_word = std::ranges::count(with_word, option) != 0;
    if (!takes_word && std::ranges::count(with_numbers, option) == 0) break;
    scanner.word();
    if (takes_word) {
      const bool on = same_word(scanner.word(), "on");
      if (on && option == "-clamp") use.sampling.wrap_u = use.sampling.wrap_v = Sampling::Wrap::clamp;
      continue;
    }
    glm::vec3 numbers(option == "-o" ? 0 : 1);
    for (int i = 0; i < 3; ++i) numbers[i] = static_cast<float>(scanner.optional_number().value_or(numbers[i]));
    if (!is_finite(numbers)) scanner.fail("a number is NaN or infinite");
    if (option == "-o") offset = numbers;
    if (option == "-s") scale = numbers;
    if (option == "-bm") strength = numbers.x;
  }
  use.uv_transform = flipped_uv_transform({{scale.x, 0, 0}, {0, scale.y, 0}, {offset.x, offset.y, 1}});
}

}  // namespace

void MaterialLibrary::load(std::string_view names) {
  if (names.empty() || !named_.emplace(names).second) return;
  const Located found = job_.locate(unquoted(names), job_.path().parent_path());
  const std::string lower = lowercase(names);
  const size_t first_end = std::min(lower.find(".mtl "), lower.find(".mtl\t"));
  constexpr size_t longest_list = 4096;
  if (found.path.empty() && first_end != std::string::npos && names.size() < longest_list) {
    load(names.substr(0, first_end + 4));
    if (const std::string_view rest = trim(names.substr(first_end + 4)); !rest.starts_with('#')) load(rest);
  } else if (found.path.empty()) {
    job_.leave_out("material file", names, found.problem);
    // The model was probably renamed together with its MTL file.
    const bool first_missing = !std::exchange(incomplete_, true);
    const Located namesake = job_.locate(job_.path().stem().string() + ".mtl", job_.path().parent_path());
    if (first_missing && entries_.empty() && !namesake.path.empty()) read(namesake.path);
  } else {
    read(found.path);
  }
}

void MaterialLibrary::read(const fs::path& path) {
  const MappedFile file(path);
  TextScanner scanner(file.bytes(), path.string());
  Entry* entry = nullptr;
  for (; scanner.find_word(); scanner.rest_of_line()) {
    const std::string keyword = lowercase(scanner.word());
    if (keyword == "newmtl") {
      entry = &(entries_[std::string(scanner.rest_of_line())] = {.folder = path.parent_path()});
    } else if (entry != nullptr && std::ranges::count(value_keywords, keyword) != 0) {
      if (!scanner.more_on_line()) continue;
      if (std::ranges::any_of(std::array{"spectral", "xyz", "-halo"},
                              [&](const char* form) { return scanner.remaining().starts_with(form); })) {
        job_.warn(fmt::format("\"{} {}\" in {} is not read", keyword, excerpt(scanner.word()), path.string()));
        continue;
      }
      glm::vec3 value(static_cast<float>(scanner.number()));
      for (int i = 1; i < 3; ++i) value[i] = static_cast<float>(scanner.optional_number().value_or(value.x));
      if (!is_finite(value)) scanner.fail("a number is NaN or infinite");
      entry->values[keyword] = value;
    } else if (entry != nullptr && std::ranges::count(map_keywords, keyword) != 0) {
      Map map;
      read_map_options(scanner, map.use, map.strength);
      map.file = unquoted(scanner.rest_of_line());
      const bool renamed = keyword == "map_bump" || keyword == "map_norm";
      if (!map.file.empty() && map.file != ".") entry->maps[renamed ? keyword.substr(4) : keyword] = std::move(map);
    }
  }
}

bool MaterialLibrary::may_blend(const std::string& name) const {
  const auto entry = entries_.find(name);
  if (entry == entries_.end()) return false;
  const auto differs = [&](const char* keyword, float opaque) {
    const auto value = entry->second.values.find(keyword);
    return value != entry->second.values.end() && value->second.x != opaque;
  };
  return differs("d", 1) || differs("tr", 0);
}

std::shared_ptr<const SurfaceMaterial> MaterialLibrary::use(const std::string& name) {
  const auto entry = entries_.find(name);
  if (entry == entries_.end()) {
    // Exporters write these for faces that have no material.
    const bool stands_for_none =
        std::ranges::count(std::array<std::string_view, 4>{"", "(null)", "none", "default"}, lowercase(name)) != 0;
    if (!stands_for_none && !incomplete_ && !named_.empty()) {
      job_.warn(fmt::format("no MTL file defines the material \"{}\", so it gets the default one", excerpt(name)));
    }
    return nullptr;
  }
  if (!entry->second.made) entry->second.made = make(entry->second);
  return entry->second.made;
}

std::shared_ptr<const SurfaceMaterial> MaterialLibrary::make(const Entry& entry) {
  const auto value = [&](const char* keyword, const glm::vec3& fallback) {
    const auto found = entry.values.find(keyword);
    return found == entry.values.end() ? fallback : found->second;
  };
  const auto number = [&](const char* keyword, float fallback) { return value(keyword, glm::vec3(fallback)).x; };
  const auto share = [&](const char* keyword, float fallback) {
    return std::clamp(number(keyword, fallback), 0.F, 1.F);
  };
  auto material = std::make_shared<SurfaceMaterial>();
  const auto map = [&](const char* keyword) {
    const auto found = entry.maps.find(keyword);
    if (found == entry.maps.end()) return TextureUse();
    TextureUse use = found->second.use;
    use.image = textures_.from_file(found->second.file, job_.locate(found->second.file, entry.folder));
    if (found->second.strength != 1) material->normal_scale = found->second.strength;
    return use;
  };
  material->base_color_map = map("map_kd");
  material->emissive_map = map("map_ke");
  material->normal_map = map("norm");
  const LooseMaps loose{
      .opacity = map("map_d"), .roughness = map("map_pr"), .metallic = map("map_pm"), .bump = map("bump")};

  // Beside a map, black is what some exporters write for "see the map".
  const auto tint = [&](const char* keyword, const char* map_keyword, const TextureUse& use, const glm::vec3& plain) {
    const glm::vec3 color = value(keyword, glm::vec3(0));
    const bool unset = !entry.values.contains(keyword) || (color == glm::vec3(0) && entry.maps.contains(map_keyword));
    if (unset) return use.image ? glm::vec3(1) : plain;
    return linear_color(std::max({color.r, color.g, color.b}) >= 16 ? color / 255.F : color);
  };
  // "Tr 1" is written by those who take it for opacity; nobody means an invisible material.
  const float opacity = share("d", number("tr", 0) >= 1 ? 1 : 1 - number("tr", 0));
  material->base_color = {tint("kd", "map_kd", material->base_color_map, default_material(false)->base_color),
                          loose.opacity.image && opacity == 0 ? 1 : opacity};
  const glm::vec3 glow = value("ke", glm::vec3(0));
  material->emissive = std::max({glow.r, glow.g, glow.b}) > 1
                           ? glm::max(glow, 0.F)
                           : tint("ke", "map_ke", material->emissive_map, glm::vec3(0));
  if (entry.maps.contains("map_ke") && !material->emissive_map.image) material->emissive = glm::vec3(0);
  const glm::vec3 specular = number("illum", 2) < 2 ? glm::vec3(0) : value("ks", glm::vec3(0.2F));
  material->roughness = share("pr", roughness_of_phong(number("ns", 10), specular));
  material->metallic = share("pm", 0);
  textures_.after_decoding(
      [material, loose](MapConverter& converter) { converter.absorb_loose_maps(*material, loose); });
  return material;
}

}  // namespace tessera
