#pragma once

#include "render/draw/painter.h"

namespace tessera {

/// Draws these items over the scene's background, antialiased, and reads the picture back. It has alpha only if the
/// background does. With an `output`, the picture is that further output of users' fragment shaders, on black.
Image draw_picture(Painter& painter, std::span<const DrawItem> items, const std::string& output = {});

/// Whether a picture holds only this colour.
bool is_blank(const Image& picture, const Color& color);

/// The colour that a target starts with. Targets hold colour multiplied by alpha.
glm::vec4 clear_color(const Color& background);

/// With alpha, 8 bits of multiplied colour could not give back the colour that was written.
GLenum color_format(const Color& background);

/// Makes a draw that replaces what is there store its colour multiplied too, where the picture keeps alpha.
void keep_color_multiplied(PipelineState& state, const Color& background);

}  // namespace tessera
