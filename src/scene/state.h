#pragma once

#include <glm/vec2.hpp>
#include <glm/vec4.hpp>

#include "core/rect.h"
#include "scene/color.h"
#include "scene/field_types.h"

namespace tessera {

enum class Compare { never, less, equal, less_equal, greater, not_equal, greater_equal, always };
constexpr std::string_view names_of(Compare /*tag*/) {
  return "never less equal less_equal greater not_equal greater_equal always";
}

enum class StencilOp { keep, zero, replace, increment, decrement, increment_wrap, decrement_wrap, invert };
constexpr std::string_view names_of(StencilOp /*tag*/) {
  return "keep zero replace increment decrement increment_wrap decrement_wrap invert";
}

enum class BlendPreset { none, alpha, add, multiply };
constexpr std::string_view names_of(BlendPreset /*tag*/) { return "none alpha add multiply"; }

enum class BlendFactor {
  zero,
  one,
  src_color,
  one_minus_src_color,
  dst_color,
  one_minus_dst_color,
  src_alpha,
  one_minus_src_alpha,
  dst_alpha,
  one_minus_dst_alpha,
  constant_color,
  one_minus_constant_color,
  constant_alpha,
  one_minus_constant_alpha,
  src_alpha_saturate
};
constexpr std::string_view names_of(BlendFactor /*tag*/) {
  return "zero one src_color one_minus_src_color dst_color one_minus_dst_color src_alpha one_minus_src_alpha dst_alpha "
         "one_minus_dst_alpha constant_color one_minus_constant_color constant_alpha one_minus_constant_alpha "
         "src_alpha_saturate";
}

enum class BlendEquation { add, subtract, reverse_subtract, min, max };
constexpr std::string_view names_of(BlendEquation /*tag*/) { return "add subtract reverse_subtract min max"; }

enum class Cull { none, back, front };
constexpr std::string_view names_of(Cull /*tag*/) { return "none back front"; }

struct DepthState {
  Compare test = Compare::less_equal;
  std::optional<bool> write;
};

struct StencilState {
  Compare test = Compare::always;
  int ref = 0;
  int read_mask = 255;
  int write_mask = 255;
  StencilOp fail = StencilOp::keep;
  StencilOp depth_fail = StencilOp::keep;
  StencilOp pass = StencilOp::keep;

  bool operator==(const StencilState&) const = default;
};

struct BlendState {
  BlendFactor src = BlendFactor::one;
  BlendFactor dst = BlendFactor::zero;
  BlendEquation equation = BlendEquation::add;
  BlendFactor src_alpha = BlendFactor::one;
  BlendFactor dst_alpha = BlendFactor::zero;
  BlendEquation equation_alpha = BlendEquation::add;
  Color constant{{0, 0, 0, 0}};

  /// Whether the source simply replaces what is there.
  bool replaces() const;
};

BlendState blend_state(BlendPreset preset);

struct State {
  std::optional<DepthState> depth;
  std::optional<StencilState> stencil;
  std::optional<BlendState> blend;
  std::optional<Cull> cull;
  OneOrMore<bool> color_write;
  std::optional<Rect> scissor;
  std::optional<Rect> viewport;
  std::vector<glm::dvec4> clip_planes;
  std::optional<glm::dvec2> polygon_offset;
};

void describe(Fields& f, DepthState& depth);
void describe(Fields& f, StencilState& stencil);
void describe(Fields& f, BlendState& blend);
void describe(Fields& f, State& state);

}  // namespace tessera
