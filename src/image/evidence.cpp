// Works on tiles that fit in the cache, one plane of bytes for each channel or measure, so that every step is a flat
// loop that the compiler vectorises. A step reads its neighbours by offset, and spoils a pixel more of the tile's
// border each time; the border is wide enough for all of them.

#include "image/evidence.h"

#include <algorithm>
#include <atomic>
#include <memory>
#include <span>
#include <utility>

#include "core/cores.h"
#include "core/parallel.h"
#include "image/vectorise.h"

namespace tessera {
namespace {

constexpr int tile_columns = 7;
constexpr int tile_rows = 3;
constexpr int border_x = 16;
constexpr int border_y = 10;
constexpr int stride = tile_columns * Cells::side + 2 * border_x;
constexpr int plane_rows = tile_rows * Cells::side + 2 * border_y;
constexpr int plane_size = stride * plane_rows;
/// An edge that lies along a row or column of samples may flip as a whole. Runs of twice this, plus one, count as such.
constexpr int tie_reach = 3;

struct alignas(64) Plane {
  static constexpr int slack = tie_reach * stride + 64;
  uint8_t bytes[plane_size + 2 * slack];
  uint8_t& operator[](int i) { return bytes[slack + i]; }
  uint8_t operator[](int i) const { return bytes[slack + i]; }
};

struct Tile {
  Plane expected[4], actual[4];
  Plane stray[4];                      // For each channel.
  Plane worst_stray, rise, fall;       // The largest of any channel.
  Plane expected_range, actual_range;  // Over 3x3 pixels.
  Plane contrast;                      // In either image, over 7x7 pixels.
  Plane creased[2];                    // In the expected and the actual image.
  Plane untied, flipped, solid, lone, hue[2], work[4];
};

TESSERA_INLINED uint8_t low(uint8_t a, uint8_t b) { return a < b ? a : b; }
TESSERA_INLINED uint8_t high(uint8_t a, uint8_t b) { return a > b ? a : b; }
TESSERA_INLINED uint8_t excess(uint8_t a, uint8_t b) { return high(a, b) - b; }
TESSERA_INLINED uint8_t mask(bool condition) { return condition ? 255 : 0; }

template <class Value>
TESSERA_INLINED void fill(Plane& plane, Value value) {
  TESSERA_INDEPENDENT
  for (int i = 0; i < plane_size; ++i) plane[i] = value(i);
}

/// Combines the pixels from `reach` steps before `i` to as many after it.
template <auto combine, int step, int reach = 1>
TESSERA_INLINED uint8_t along(const Plane& plane, int i) {
  if constexpr (reach == 0) {
    return plane[i];
  } else {
    return combine(along<combine, step, reach - 1>(plane, i),
                   combine(plane[i - reach * step], plane[i + reach * step]));
  }
}

/// Combines each pixel's 3x3 neighbours. `to` may be `from`.
template <auto combine>
TESSERA_INLINED void spread(Plane& to, const Plane& from, Plane& work) {
  fill(work, [&](int i) { return along<combine, stride>(from, i); });
  fill(to, [&](int i) { return along<combine, 1>(work, i); });
}

template <int channels>
TESSERA_INLINED void load(Plane* planes, const Image& image, const Rect& area) {
  const Rect inside = intersection(area, {0, 0, image.width, image.height});
  const int left = inside.x - area.x;
  const int width = inside.width;
  for (int row = 0; row < plane_rows; ++row) {
    const uint8_t* from = image.at(inside.x, std::clamp(area.y + row, 0, image.height - 1));
    const int start = row * stride + left;
    TESSERA_INDEPENDENT
    for (int x = 0; x < width; ++x) {
      for (int c = 0; c < channels; ++c) planes[c][start + x] = from[x * channels + c];
    }
    for (int c = 0; c < channels && width < stride; ++c) {
      std::fill_n(&planes[c][start - left], left, planes[c][start]);
      std::fill_n(&planes[c][start + width], stride - left - width, planes[c][start + width - 1]);
    }
  }
  for (int c = 0; c < 3 && channels == 4; ++c) {
    fill(planes[c], [&](int i) { return static_cast<uint16_t>(planes[c][i] * planes[3][i] + 127) / 255; });
  }
}

/// Calls `take(i, stray, a_range, b_range)` for each pixel of a pair of planes.
template <class Take>
TESSERA_INLINED void compare_ranges(const Plane& a, const Plane& b, Plane* work, Take take) {
  fill(work[0], [&](int i) { return along<low, stride>(a, i); });
  fill(work[1], [&](int i) { return along<high, stride>(a, i); });
  fill(work[2], [&](int i) { return along<low, stride>(b, i); });
  fill(work[3], [&](int i) { return along<high, stride>(b, i); });
  TESSERA_INDEPENDENT
  for (int i = 0; i < plane_size; ++i) {
    const uint8_t a_low = along<low, 1>(work[0], i);
    const uint8_t a_high = along<high, 1>(work[1], i);
    const uint8_t b_low = along<low, 1>(work[2], i);
    const uint8_t b_high = along<high, 1>(work[3], i);
    const uint8_t a_stray = high(excess(a[i], b_high), excess(b_low, a[i]));
    const uint8_t b_stray = high(excess(b[i], a_high), excess(a_low, b[i]));
    take(i, high(a_stray, b_stray), a_high - a_low, b_high - b_low);
  }
}

TESSERA_INLINED void find_strays(Tile& t, int channels) {
  for (Plane* plane : {&t.worst_stray, &t.rise, &t.fall, &t.expected_range, &t.actual_range}) {
    fill(*plane, [](int) { return 0; });
  }
  for (int c = 0; c < channels; ++c) {
    const Plane& a = t.expected[c];
    const Plane& b = t.actual[c];
    compare_ranges(a, b, t.work, [&](int i, uint8_t stray, uint8_t a_range, uint8_t b_range) {
      t.stray[c][i] = stray;
      t.worst_stray[i] = high(t.worst_stray[i], stray);
      t.rise[i] = high(t.rise[i], excess(b[i], a[i]));
      t.fall[i] = high(t.fall[i], excess(a[i], b[i]));
      t.expected_range[i] = high(t.expected_range[i], a_range);
      t.actual_range[i] = high(t.actual_range[i], b_range);
    });
  }
  // Among black lines on white every channel takes every value, so a new colour strays only in their differences.
  for (int c = 0; c < 2; ++c) {
    fill(t.hue[0], [&](int i) { return (t.expected[c][i] + static_cast<uint8_t>(~t.expected[c + 1][i]) + 1) >> 1; });
    fill(t.hue[1], [&](int i) { return (t.actual[c][i] + static_cast<uint8_t>(~t.actual[c + 1][i]) + 1) >> 1; });
    compare_ranges(t.hue[0], t.hue[1], t.work,
                   [&](int i, uint8_t stray, uint8_t, uint8_t) { t.worst_stray[i] = high(t.worst_stray[i], stray); });
  }
}

/// The image's last pixels are repeated outside it, where they must not make a block of a single row.
TESSERA_INLINED void clear_outside(Plane& plane, const Rect& area, const Image& image) {
  for (int row = 0; row < plane_rows; ++row) {
    const bool inside = area.y + row >= 0 && area.y + row < image.height;
    const int end = inside ? std::min(image.width - area.x, stride) : 0;
    std::fill_n(&plane[row * stride], std::max(-area.x, 0), 0);
    std::fill_n(&plane[row * stride + end], stride - end, 0);
  }
}

TESSERA_INLINED void find_blocks(Tile& t) {
  spread<low>(t.solid, t.worst_stray, t.work[0]);
  spread<high>(t.work[1], t.expected_range, t.work[0]);
  spread<high>(t.work[2], t.actual_range, t.work[0]);
  Plane& beyond = t.work[3];
  fill(beyond, [&](int i) { return excess(t.worst_stray[i], low(t.work[1][i], t.work[2][i])); });
  fill(t.lone,
       [&](int i) { return low(low(beyond[i], beyond[i + 1]), low(beyond[i + stride], beyond[i + stride + 1])); });
  fill(t.contrast, [&](int i) { return high(t.work[1][i], t.work[2][i]); });
  spread<high>(t.contrast, t.contrast, t.work[0]);
}

TESSERA_INLINED uint8_t sum(uint8_t a, uint8_t b) { return a + b; }

TESSERA_INLINED void find_flips(Tile& t) {
  const auto past_half = [&](uint8_t change, int i) {
    return excess(change, (t.contrast[i] >> 1U) + 2 * rounding_steps);
  };
  fill(t.untied, [](int) { return 255; });
  for (const Plane* change : {&t.rise, &t.fall}) {
    fill(t.work[0],
         [&](int i) { return mask(past_half((*change)[i], i) > 0) & mask(t.worst_stray[i] <= faint_steps); });
    fill(t.work[1], [&](int i) { return along<low, 1, tie_reach>(t.work[0], i); });
    fill(t.work[2], [&](int i) { return along<low, stride, tie_reach>(t.work[0], i); });
    fill(t.untied, [&](int i) {
      return t.untied[i] & ~(along<high, 1, tie_reach>(t.work[1], i) | along<high, stride, tie_reach>(t.work[2], i));
    });
  }
  fill(t.flipped, [&](int i) { return past_half(high(t.rise[i], t.fall[i]), i) & t.untied[i]; });
  // A driver flips a pixel here and there. An edge that has moved flips its neighbours too, and a dot that has
  // moved strays by more than one sample of four could make it.
  constexpr uint8_t one_sample = 64;
  Plane& nearby = t.work[1];
  fill(nearby, [&](int i) { return low(t.flipped[i], 1); });
  spread<sum>(nearby, nearby, t.work[0]);
  fill(t.flipped, [&](int i) {
    return t.flipped[i] & (mask(nearby[i] >= 3) | mask(t.worst_stray[i] > high(t.contrast[i] >> 1U, one_sample)));
  });
}

/// How far a value lies from the mean of its two neighbours along a row or a column.
template <int step>
TESSERA_INLINED uint8_t bend(const Plane& plane, int i) {
  const uint8_t mean = (plane[i - step] + plane[i + step] + 1) >> 1;
  return high(plane[i], mean) - low(plane[i], mean);
}

/// Facets and bands stay within their neighbours' range, but bend where the other image is smooth.
TESSERA_INLINED void find_creases(Tile& t, int channels) {
  constexpr uint8_t least_bend = 3;
  constexpr uint8_t edge_bend = 32;
  for (int side = 0; side < 2; ++side) {
    Plane& bends = t.creased[side];
    fill(bends, [](int) { return 0; });
    for (const Plane& plane : std::span(side == 0 ? t.expected : t.actual, channels)) {
      fill(bends, [&](int i) { return high(bends[i], high(bend<1>(plane, i), bend<stride>(plane, i))); });
    }
    spread<high>(t.work[side], bends, t.work[2]);
  }
  for (int side = 0; side < 2; ++side) {
    Plane& bends = t.creased[side];
    const Plane& other = t.work[1 - side];
    fill(bends, [&](int i) {
      return 1 & mask(excess(excess(bends[i], other[i]), other[i]) > least_bend) & mask(t.work[side][i] <= edge_bend);
    });
  }
}

TESSERA_INLINED void add_channel(Evidence& evidence, const Tile& t, int c, int start, int end) {
  const Plane& a = t.expected[c];
  const Plane& b = t.actual[c];
  int net_votes = 0, all_votes = 0, net_change = 0, all_change = 0;
  // GCC vectorises this loop only while each sum is added to once.
  int drift_x = 0, drift_y = 0, energy_x = 0, energy_y = 0, a_detail = 0, b_detail = 0;
  for (int i = start; i < end; ++i) {
    const int16_t sign = b[i] > a[i] ? 1 : -1;
    const int16_t change = excess(high(a[i], b[i]) - low(a[i], b[i]), rounding_steps);
    const int16_t stray = low(excess(t.stray[c][i], rounding_steps), faint_steps);
    const auto vote = static_cast<int16_t>(stray * stray);
    net_votes += vote * sign;
    all_votes += stray * stray;
    net_change += change * sign;
    all_change += static_cast<int16_t>(change * sign) * sign;
    const int16_t difference = (a[i] & t.untied[i]) - (b[i] & t.untied[i]);
    const int16_t slope_x = a[i + 1] + b[i + 1] - a[i - 1] - b[i - 1];
    const int16_t slope_y = a[i + stride] + b[i + stride] - a[i - stride] - b[i - stride];
    drift_x += difference * slope_x;
    drift_y += difference * slope_y;
    energy_x += slope_x * slope_x;
    energy_y += slope_y * slope_y;
    const int16_t a_step = 2 * a[i] - a[i + 1] - a[i + stride];
    const int16_t b_step = 2 * b[i] - b[i + 1] - b[i + stride];
    a_detail += a_step * a_step;
    b_detail += b_step * b_step;
  }
  Evidence::Channel& channel = evidence.channels[c];
  channel = {channel.net_votes + net_votes, channel.all_votes + all_votes, channel.net_change + net_change,
             channel.all_change + all_change};
  evidence.drift = {evidence.drift[0] + drift_x, evidence.drift[1] + drift_y};
  evidence.slope_energy += energy_x + energy_y;
  evidence.detail = {evidence.detail[0] + a_detail, evidence.detail[1] + b_detail};
}

/// `cell` is in the tile's own pixels.
TESSERA_INLINED Evidence weigh_cell(const Tile& t, int channels, const Rect& cell) {
  Evidence evidence;
  for (int y = cell.y; y < cell.bottom(); ++y) {
    const int start = y * stride + cell.x;
    uint8_t solid = 0, lone = 0, strays = 0, edges = 0;
    int8_t creases = 0;
    uint16_t flipped = 0, contrast = 0;
    for (int i = start; i < start + cell.width; ++i) {
      solid = high(solid, t.solid[i]);
      lone = high(lone, t.lone[i]);
      flipped += t.flipped[i];
      creases += t.creased[1][i] - t.creased[0][i];
      strays += t.worst_stray[i] > rounding_steps ? 1 : 0;
      edges += low(t.expected_range[i], t.actual_range[i]) > faint_steps ? 1 : 0;
      contrast += t.expected_range[i] + t.actual_range[i];
    }
    evidence.solid_stray = std::max<int>(evidence.solid_stray, solid);
    evidence.lone_stray = std::max<int>(evidence.lone_stray, lone);
    evidence.stray_pixels += strays;
    evidence.net_creases += creases;
    evidence.edge_pixels += edges;
    evidence.flipped += 2 * flipped;
    evidence.contrast += contrast / 2;
    for (int c = 0; c < channels; ++c) add_channel(evidence, t, c, start, start + cell.width);
  }
  return evidence;
}

TESSERA_VECTORISED void weigh_tile(Tile& t, const Image& expected, const Image& actual, const Cells& cells,
                                   const Rect& block, std::vector<Evidence>& evidence) {
  const Rect area{block.x * Cells::side - border_x, block.y * Cells::side - border_y, stride, plane_rows};
  bool analysed = false;
  for (int i = 0; i < block.width * block.height; ++i) {
    const int column = block.x + i % block.width;
    const int row = block.y + i / block.width;
    if (cells.all[row * cells.columns + column].changed.empty()) continue;
    if (!std::exchange(analysed, true)) {
      for (const auto& [planes, image] : {std::pair(+t.expected, &expected), std::pair(+t.actual, &actual)}) {
        image->channels == 4 ? load<4>(planes, *image, area) : load<3>(planes, *image, area);
      }
      find_strays(t, expected.channels);
      clear_outside(t.worst_stray, area, expected);
      find_blocks(t);
      find_flips(t);
      find_creases(t, expected.channels);
    }
    const Rect cell = intersection({column * Cells::side, row * Cells::side, Cells::side, Cells::side},
                                   {0, 0, expected.width, expected.height});
    evidence[row * cells.columns + column] =
        weigh_cell(t, expected.channels, {cell.x - area.x, cell.y - area.y, cell.width, cell.height});
  }
}

}  // namespace

Evidence& Evidence::operator+=(const Evidence& other) {
  for (int c = 0; c < 4; ++c) {
    channels[c].net_votes += other.channels[c].net_votes;
    channels[c].all_votes += other.channels[c].all_votes;
    channels[c].net_change += other.channels[c].net_change;
    channels[c].all_change += other.channels[c].all_change;
  }
  solid_stray = std::max(solid_stray, other.solid_stray);
  lone_stray = std::max(lone_stray, other.lone_stray);
  flipped += other.flipped;
  contrast += other.contrast;
  stray_pixels += other.stray_pixels;
  edge_pixels += other.edge_pixels;
  net_creases += other.net_creases;
  slope_energy += other.slope_energy;
  for (int i = 0; i < 2; ++i) {
    drift[i] += other.drift[i];
    detail[i] += other.detail[i];
  }
  return *this;
}

std::vector<Evidence> gather_evidence(const Image& expected, const Image& actual, const Cells& cells) {
  std::vector<Evidence> evidence(cells.all.size());
  const int across = (cells.columns + tile_columns - 1) / tile_columns;
  const int tiles = across * ((cells.rows + tile_rows - 1) / tile_rows);
  std::atomic<int> next = 0;
  parallel_for(std::clamp(tiles / 16, 1, usable_cores()), [&](size_t) {
    const auto tile = std::make_unique<Tile>();
    for (int i = next++; i < tiles; i = next++) {
      const Rect block{i % across * tile_columns, i / across * tile_rows, tile_columns, tile_rows};
      weigh_tile(*tile, expected, actual, cells, intersection(block, {0, 0, cells.columns, cells.rows}), evidence);
    }
  });
  return evidence;
}

}  // namespace tessera
