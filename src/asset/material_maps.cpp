#include "asset/material_maps.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "asset/vertex_color.h"
#include "core/parallel.h"

namespace tessera {
namespace {

using Texel = glm::u8vec4;

struct Metal {
  glm::vec3 color;
  float metallic;
};

/// Finds the base colour and metalness that reflect as much, diffusely and specularly, as the two colours do.
Metal solve_metal(const glm::vec3& diffuse, const glm::vec3& specular) {
  constexpr float dielectric = 0.04F;
  const auto brightness = [](const glm::vec3& color) { return glm::dot(color, glm::vec3(0.299F, 0.587F, 0.114F)); };
  const glm::vec3 body = diffuse * (1 - std::max({specular.r, specular.g, specular.b})) / (1 - dielectric);
  const float linear = brightness(body) + brightness(specular) - 2 * dielectric;
  const float excess = brightness(specular) - dielectric;
  if (excess <= 0) return {glm::min(body, 1.F), 0};
  const float metallic = (std::sqrt(linear * linear + 4 * dielectric * excess) - linear) / (2 * dielectric);
  // body = color * (1 - metallic) and specular = mix(dielectric, color, metallic), so their sum gives the colour.
  return {glm::clamp(body + specular - dielectric * (1 - metallic), 0.F, 1.F), std::clamp(metallic, 0.F, 1.F)};
}

/// Normal maps are bluish, with red and green round the middle; height maps are grey.
bool looks_like_normal_map(const Image& image) {
  glm::dvec3 sum(0);
  double count = 0;
  for (size_t i = 0; i < image.samples.size(); i += size_t{4} * 61, ++count) {
    sum += glm::dvec3(image.samples[i], image.samples[i + 1], image.samples[i + 2]);
  }
  const glm::dvec3 mean = sum / count;
  return mean.b > 180 && std::abs(mean.r - 128) < 30 && std::abs(mean.g - 128) < 30;
}

}  // namespace

/// An image as large as the larger of two, either of which may be absent. `paint` gets their texels, white for an
/// absent one, and the place, and returns the result's. `recipe` names all else that the result depends on.
template <class Paint>
TextureUse MapConverter::combine(const std::string& recipe, const TextureUse& first, const TextureUse& second,
                                 const Paint& paint) {
  if (first.image && second.image && (first.uv_transform != second.uv_transform || first.uv_set != second.uv_set)) {
    job_.warn("a material places two maps differently that are drawn as one; both get the first one's placing");
  }
  std::shared_ptr<Image>& image = made_[{recipe, first.image, second.image}];
  if (!image) {
    const auto area = [](const TextureUse& map) { return map.image ? map.image->samples.size() : 0; };
    const Image& larger = *(area(first) >= area(second) ? first : second).image;
    job_.count_texture_bytes(larger.samples.size());
    image = std::make_shared<Image>(larger.width, larger.height, 4);
    const auto texel = [&](const Image* from, int x, int y) {
      if (from == nullptr) return glm::u8vec4(255);
      const uint8_t* at = from->at(x * from->width / larger.width, y * from->height / larger.height);
      return glm::u8vec4(at[0], at[1], at[2], at[3]);
    };
    parallel_for(larger.height, [&](size_t row) {
      const int y = static_cast<int>(row);
      for (int x = 0; x < larger.width; ++x) {
        const glm::u8vec4 color =
            paint(texel(first.image.get(), x, y), texel(second.image.get(), x, y), glm::ivec2(x, y));
        std::memcpy(image->at(x, y), &color, sizeof color);
      }
    });
  }
  TextureUse use = first.image ? first : second;
  use.image = image;
  return use;
}

const MapConverter::Census& MapConverter::alpha_census(const std::shared_ptr<const Image>& image) {
  if (const auto known = censuses_.find(image); known != censuses_.end()) return known->second;
  size_t clear = 0;
  size_t solid = 0;
  for (size_t i = 3; i < image->samples.size(); i += 4) {
    clear += image->samples[i] < 16 ? 1 : 0;
    solid += image->samples[i] >= 240 ? 1 : 0;
  }
  return censuses_[image] = {clear, image->samples.size() / 4 - clear - solid, solid};
}

/// Files do not say how high their bumps are. Here the full range of heights is a 256th of the image's width.
TextureUse MapConverter::normals_of_heights(const TextureUse& map) {
  const Image& heights = *map.image;
  const float slope = static_cast<float>(heights.width) / (256 * 255 * 2);
  const auto height = [&](int x, int y) {
    return static_cast<float>(
        heights.at((x + heights.width) % heights.width, (y + heights.height) % heights.height)[1]);
  };
  return combine("bump", map, {}, [&](Texel, Texel, glm::ivec2 at) {
    const glm::vec2 fall(height(at.x - 1, at.y) - height(at.x + 1, at.y),
                         height(at.x, at.y + 1) - height(at.x, at.y - 1));
    return color_bytes({glm::normalize(glm::vec3(slope * fall, 1)) / 2.F + 0.5F, 1});
  });
}

bool magnifies_uvs(const TextureUse& use) {
  return std::max(glm::length(use.uv_transform[0]), glm::length(use.uv_transform[1])) > 2;
}

void MapConverter::convert_specular_glossiness(SurfaceMaterial& material, const glm::vec4& factors,
                                               const TextureUse& map) {
  const glm::vec3 diffuse = material.base_color;
  const glm::vec3 specular = factors;
  const TextureUse diffuse_map = material.base_color_map;
  if (!map.image) {
    const Metal metal = solve_metal(diffuse, specular);
    // A white specular factor beside a diffuse map is an unset default, and would hide the map.
    if (!diffuse_map.image) material.base_color = {metal.color, material.base_color.a};
    material.metallic = diffuse_map.image ? 0 : metal.metallic;
    material.roughness = 1 - factors.a;
    return;
  }
  const std::string recipe =
      fmt::format("{} {} {} {} {} {} {}", diffuse.r, diffuse.g, diffuse.b, factors.r, factors.g, factors.b, factors.a);
  std::array<float, 256> linear{};
  for (size_t i = 0; i < linear.size(); ++i) linear[i] = linear_color(glm::vec3(static_cast<float>(i) / 255)).r;
  const auto solve = [&](const glm::u8vec4& a, const glm::u8vec4& b) {
    return solve_metal(diffuse * glm::vec3(linear[a.r], linear[a.g], linear[a.b]),
                       specular * glm::vec3(linear[b.r], linear[b.g], linear[b.b]));
  };
  material.base_color_map = combine("color " + recipe, diffuse_map, map, [&](Texel a, Texel b, glm::ivec2) {
    return color_bytes_from_linear({solve(a, b).color, static_cast<float>(a.a) / 255});
  });
  material.metallic_roughness_map = combine("metal " + recipe, diffuse_map, map, [&](Texel a, Texel b, glm::ivec2) {
    return color_bytes({1, 1 - factors.a * static_cast<float>(b.a) / 255, solve(a, b).metallic, 1});
  });
  material.base_color = {1, 1, 1, material.base_color.a};
  material.metallic = 1;
  material.roughness = 1;
}

TextureUse MapConverter::laid_over(const TextureUse& map, const glm::u8vec4& color) {
  return combine(fmt::format("over {} {} {}", color.r, color.g, color.b), map, {}, [&](Texel texel, Texel, glm::ivec2) {
    return glm::u8vec4((glm::ivec3(texel) * int{texel.a} + glm::ivec3(color) * (255 - texel.a) + 127) / 255, 255);
  });
}

float roughness_of_phong(float exponent, const glm::vec3& specular) {
  // Walter et al. 2007 match an exponent n to a lobe of width sqrt(2 / (n + 2)), and that width is roughness squared.
  const float glossy = exponent > 0 ? std::max(0.15F, std::pow(2 / (exponent + 2), 0.25F)) : 1;
  // A dielectric's highlight cannot be dimmed, only spread.
  const float strength = std::max({specular.r, specular.g, specular.b});
  return std::lerp(std::max(glossy, 0.9F), glossy, strength > 0 ? std::min(strength * 4, 1.F) : 0);
}

void MapConverter::absorb_loose_maps(SurfaceMaterial& material, const LooseMaps& maps) {
  if (maps.roughness.image || maps.metallic.image) {
    material.metallic_roughness_map =
        combine("metal", maps.roughness, maps.metallic,
                [](Texel rough, Texel metal, glm::ivec2) { return glm::u8vec4(255, rough.g, metal.b, 255); });
    if (maps.roughness.image) material.roughness = 1;
    if (maps.metallic.image) material.metallic = 1;
  }
  if (maps.bump.image && !material.normal_map.image) {
    material.normal_map = maps.bump;
    if (!looks_like_normal_map(*maps.bump.image)) material.normal_map = normals_of_heights(maps.bump);
  }
  if (maps.opacity.image && maps.opacity.image != material.base_color_map.image) {
    const bool from_alpha = alpha_census(maps.opacity.image)[2] < maps.opacity.image->samples.size() / 4;
    material.base_color_map =
        combine("opacity", material.base_color_map, maps.opacity, [&](Texel color, Texel opacity, glm::ivec2) {
          return glm::u8vec4(color.r, color.g, color.b, from_alpha ? opacity.a : opacity.g);
        });
  }
  if (material.base_color.a < 1) {
    material.alpha_mode = AlphaMode::blend;
  } else if (material.base_color_map.image) {
    // Cut-outs are partly clear only along their edges. An alpha channel that is clear all over is an unused one.
    const auto [clear, partial, solid] = alpha_census(material.base_color_map.image);
    if (clear + partial == 0 || partial + solid == 0) return;
    material.alpha_mode = partial > std::min(clear, solid) ? AlphaMode::blend : AlphaMode::mask;
  }
}

}  // namespace tessera
