#pragma once

#include <glm/vec2.hpp>

#include "image/image.h"

namespace tessera {

/// How much of the sky is hidden from each point of a floor, from the height of the lowest thing above each point.
/// Heights are in units of the shadow's reach, which is `reach` texels along each axis. The image's rim is left clear.
Image contact_shadow(const FloatImage& heights, glm::vec2 reach);

}  // namespace tessera
