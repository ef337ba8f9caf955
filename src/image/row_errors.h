#pragma once

#include "image/image.h"

namespace tessera {

// Gives each pixel of row `y` the largest difference of its channels, of which both images have the same three or four.
// If the rows are equal, it returns false and writes nothing.

bool row_errors(const Image& a, const Image& b, int y, uint8_t* errors);
bool row_errors(const Image16& a, const Image16& b, int y, uint16_t* errors);

}  // namespace tessera
