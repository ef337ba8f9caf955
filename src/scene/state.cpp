#include "scene/state.h"

#include <algorithm>

#include "core/limits.h"
#include "scene/fields.h"

namespace tessera {

bool BlendState::replaces() const {
  return src == BlendFactor::one && dst == BlendFactor::zero && equation == BlendEquation::add && src_alpha == src &&
         dst_alpha == dst && equation_alpha == equation;
}

BlendState blend_state(BlendPreset preset) {
  using enum BlendFactor;
  constexpr BlendEquation sum = BlendEquation::add;
  switch (preset) {
    case BlendPreset::alpha: return {src_alpha, one_minus_src_alpha, sum, one, one_minus_src_alpha};
    case BlendPreset::add: return {src_alpha, one, sum, one, one};
    case BlendPreset::multiply: return {dst_color, zero, sum, zero, one};
    default: return {};
  }
}

void describe(Fields& f, DepthState& depth) {
  f.title("depth", "The depth test.");
  f("test", depth.test, "How a fragment's depth must compare with the stored one.");
  f("write", depth.write, "Whether it is stored. Default: true, unless the object is transparent.");
}

void describe(Fields& f, StencilState& stencil) {
  constexpr Rule byte{0, 255};
  f.title("stencil", "The stencil test. The buffer has 8 bits, and starts at 0.");
  f("test", stencil.test, "How `ref` must compare with the stored value.");
  f("ref", stencil.ref, "The reference value.", byte);
  f("read_mask", stencil.read_mask, "The bits that are compared.", byte);
  f("write_mask", stencil.write_mask, "The bits that may change.", byte);
  f("fail", stencil.fail, "What happens where the stencil test fails.");
  f("depth_fail", stencil.depth_fail, "What happens where it passes and the depth test fails.");
  f("pass", stencil.pass, "What happens where both pass.");
}

void describe(Fields& f, BlendState& blend) {
  f.title("blend", "How a fragment (src) joins the stored sRGB colour (dst). A name alone stands for `preset`.",
          "preset");
  BlendPreset preset = BlendPreset::none;
  f("preset", preset,
    "Sets the fields below: `alpha` is src·a + dst·(1 - a), `add` is src·a + dst, and `multiply` is "
    "src·dst.");
  blend = blend_state(preset);
  f("src", blend.src, "The factor on the fragment's colour.");
  f("dst", blend.dst, "The factor on the stored colour.");
  f("equation", blend.equation, "How the two are joined.");
  std::optional<BlendFactor> src_alpha;
  std::optional<BlendFactor> dst_alpha;
  std::optional<BlendEquation> equation_alpha;
  f("src_alpha", src_alpha, "The factor on the fragment's alpha. Default: as `src`.");
  f("dst_alpha", dst_alpha, "The factor on the stored alpha. Default: as `dst`.");
  f("equation_alpha", equation_alpha, "Default: as `equation`.");
  f("constant", blend.constant, "The colour in the `constant` factors.");
  blend.src_alpha = src_alpha.value_or(f.has("src") ? blend.src : blend.src_alpha);
  blend.dst_alpha = dst_alpha.value_or(f.has("dst") ? blend.dst : blend.dst_alpha);
  blend.equation_alpha = equation_alpha.value_or(blend.equation);
}

void describe(Fields& f, State& state) {
  f.title("state",
          "One object's pipeline state. Opaque objects, and all that set `depth`, `stencil` or `blend`, are "
          "drawn in the order listed; other transparent ones follow, far to near.");
  f("depth", state.depth, "The depth test.");
  f("stencil", state.stencil, "The stencil test.");
  f("blend", state.blend, "Default: `alpha` for a transparent object, else `none`.");
  f("cull", state.cull, "Which faces are left out. Default: `none`, or as a model file says.");
  f("color_write", state.color_write, "Whether colour is written: one value, or one each for R, G, B and A.");
  f("scissor", state.scissor, "Nothing is drawn outside these pixels, counted from the top left.");
  f("viewport", state.viewport, "The pixels that the whole view is mapped to, counted from the top left.");
  f("clip_planes", state.clip_planes, "Up to 8 of [a, b, c, d] in world space; ax + by + cz + d ≥ 0 is kept.");
  f("polygon_offset", state.polygon_offset, "The GL's factor and units, added to the depth.");

  const size_t channels = state.color_write.size();
  f.refuse_if(f.has("color_write") && channels != 1 && channels != 4, "color_write", "takes one value or four");
  f.refuse_if(state.clip_planes.size() > 8, "clip_planes", "has more planes than the GL's 8");
  f.refuse_if(std::ranges::any_of(state.clip_planes, [](const auto& p) { return glm::dvec3(p) == glm::dvec3(0); }),
              "clip_planes", "holds a plane whose a, b and c are all 0; give it a direction");
  f.refuse_if(state.viewport && std::max(state.viewport->width, state.viewport->height) > limits::image_side,
              "viewport", "is larger than the GL's 16384 pixels");
}

}  // namespace tessera
