#pragma once

#include "render/draw/pass.h"
#include "render/setup/setup.h"

namespace tessera {

/// Which of the effects that a frame could have are ready to be sampled.
struct Effects {
  bool occlusion = false;
  bool contact = false;
};

/// The macros that describe a frame's lamps, environment and tone mapping to the shaders.
std::string lighting_defines(const Setup& setup, const Effects& effects);

/// All that decides an item's program in one pass. Each program is specialised to what it uses, because llvmpipe pays
/// for every texture fetch and branch, taken or not.
struct Variant {
  const DrawItem& item;
  bool user_fragment = false;
  std::string defines;

  Variant(const DrawItem& drawn, Output output, const Setup& setup, const std::string& lighting);

  uint64_t key() const;
  std::vector<StageSource> stages() const;
};

/// A program of screen.vert and this fragment shader.
std::vector<StageSource> screen_stages(std::string_view fragment, std::string_view defines);

}  // namespace tessera
