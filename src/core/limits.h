#pragma once

#include <cstdint>

/// What tessera refuses before it takes the memory. docs/limits.md states each of these.
namespace tessera::limits {

constexpr int image_side = 16384;
constexpr int64_t image_pixels = int64_t{8192} * 16384;
constexpr int64_t frames = 1'000'000;
constexpr int64_t scene_bytes = 256 << 20;
constexpr int64_t scene_values = 30'000'000;
constexpr int json_depth = 64;
constexpr int64_t grid_cells = int64_t{4096} * 4096;
constexpr int lights = 64;
constexpr int shadow_lights = 8;
constexpr int shadow_map_side = 8192;
constexpr int64_t shader_bytes = 4 << 20;
constexpr int include_depth = 32;
constexpr int64_t image_file_bytes = int64_t{1} << 30;
constexpr int64_t model_vertices = 60'000'000;
constexpr int64_t model_triangles = 60'000'000;
constexpr int64_t model_parts = 2'000'000;
constexpr int64_t model_array_bytes = int64_t{2} << 30;
constexpr int64_t import_worker_bytes = int64_t{3} << 30;
constexpr int64_t model_texture_bytes = int64_t{1536} << 20;
constexpr double default_time_limit_seconds = 120;

}  // namespace tessera::limits
