#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "core/rect.h"
#include "image/image.h"

namespace tessera {

/// Drivers round differently, so a difference of one step is never evidence of a change.
constexpr int rounding_steps = 1;
/// More than this is plain to see.
constexpr int faint_steps = 8;
/// The weight of a pixel that is plainly out of range.
constexpr int full_vote = faint_steps * faint_steps;

/// What the default verdict weighs, summed over some pixels. A value is "stray" by as much as it lies outside the range
/// of the other image's 3x3 pixels around it: no small change of sample position can have caused that.
struct Evidence {
  struct Channel {
    int64_t net_votes = 0;  ///< Stray pixels, weighted up to `full_vote`; positive where the actual image is higher.
    int64_t all_votes = 0;
    int64_t net_change = 0;  ///< The differences beyond rounding, with their signs.
    int64_t all_change = 0;
  };
  std::array<Channel, 4> channels;
  int solid_stray = 0;  ///< The most that all pixels of a 3x3 block stray.
  int lone_stray = 0;   ///< The same for a 2x2 block, less the contrast around it.
  int64_t flipped = 0;  ///< Of pixels that went from one side of an edge to the other.
  int64_t contrast = 0;
  int64_t stray_pixels = 0;
  int64_t edge_pixels = 0;
  /// Pixels that bend gently where the other image is smooth: the actual's less the expected's.
  int64_t net_creases = 0;
  std::array<int64_t, 2> drift{};   ///< Difference times slope, along x and y.
  int64_t slope_energy = 0;         ///< Squared slope.
  std::array<int64_t, 2> detail{};  ///< Squared steps between neighbours, in the expected and the actual image.

  Evidence& operator+=(const Evidence& other);
};

/// The image in squares, so that evidence can be weighed by place.
struct Cells {
  static constexpr int side = 32;
  struct Cell {
    Rect changed;  ///< Around its pixels that differ by enough to matter.
    bool fails = false;
  };

  Cells(int width, int height)
      : columns((width + side - 1) / side), rows((height + side - 1) / side), all(columns * rows) {}
  Cell& at(int column, int row) { return all[row * columns + column]; }

  int columns;
  int rows;
  std::vector<Cell> all;
};

/// One for each cell, and nothing for those with no changed pixel. Colours are weighted by their alpha.
std::vector<Evidence> gather_evidence(const Image& expected, const Image& actual, const Cells& cells);

}  // namespace tessera
