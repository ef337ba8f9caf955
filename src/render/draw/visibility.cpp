#include "render/draw/visibility.h"

#include <algorithm>
#include <glm/ext/matrix_transform.hpp>

#include "render/draw/sample_depths.h"
#include "render/setup/item_state.h"

namespace tessera {
namespace {

constexpr uint64_t fewest_triangles = 500;
constexpr uint64_t most_triangles = 600'000;

/// Marks a corner that the GL must clip, whose triangles are left to it.
constexpr float clipped = -1;

bool is_simple(const DrawItem& item) {
  const State& state = item.object->state;
  return item.draws_faces() && !item.tessellation && item.wave == nullptr && !state.scissor && !state.viewport &&
         item.state.polygon_offset == glm::dvec2(0);
}

uint32_t vertex_at(const Batch& batch, size_t corner) {
  if (batch.indices.count == 0) return corner;
  if (batch.indices.type == Stream::Type::unsigned_16) return static_cast<const uint16_t*>(batch.indices.data)[corner];
  return static_cast<const uint32_t*>(batch.indices.data)[corner];
}

std::vector<glm::vec3> project(const Batch& batch, const glm::mat4& to_window) {
  const Stream& stream = batch.attributes[position_slot];
  std::vector<glm::vec3> places(stream.count);
  for (size_t i = 0; i < places.size(); ++i) {
    const glm::vec4 point = to_window * glm::vec4(static_cast<const glm::vec3*>(stream.data)[i], 1);
    const glm::vec3 place = glm::vec3(point) / point.w;
    const bool usable = point.w > 0 && place.z >= 0 && std::abs(place.x) < 8192 && std::abs(place.y) < 8192;
    // Adding and taking away this much rounds to 1/256, as the GL does.
    constexpr float rounder = 0x1.8p15F;
    places[i] = usable ? glm::vec3(place.x + rounder - rounder, place.y + rounder - rounder, place.z)
                       : glm::vec3(0, 0, clipped);
  }
  return places;
}

/// One batch on its way through the search.
struct Candidate {
  std::vector<glm::vec3> places;
  std::vector<uint32_t>* indices;

  WindowTriangle triangle(const uint32_t* corners) const {
    return {places[corners[0]], places[corners[1]], places[corners[2]]};
  }
};

bool is_clipped(const WindowTriangle& t) { return std::min({t[0].z, t[1].z, t[2].z}) == clipped; }

/// Draws the triangles that are not culled, and lists them.
void draw_batch(const Batch& batch, const PipelineState& state, const Candidate& candidate, SampleDepths& depths) {
  const float facing = state.cull == Cull::none ? 0 : state.mirrored ? -1 : 1;
  candidate.indices->reserve(batch.corner_count());
  for (size_t first = 0; first < batch.corner_count(); first += 3) {
    const std::array corners{vertex_at(batch, first), vertex_at(batch, first + 1), vertex_at(batch, first + 2)};
    const WindowTriangle triangle = candidate.triangle(corners.data());
    if (!is_clipped(triangle)) {
      if (facing * doubled_area(triangle) < 0) continue;
      depths.draw(triangle);
    }
    candidate.indices->insert(candidate.indices->end(), corners.begin(), corners.end());
  }
}

void drop_hidden(const Candidate& candidate, SampleDepths& depths) {
  std::vector<uint32_t>& indices = *candidate.indices;
  size_t kept = 0;
  for (size_t first = 0; first < indices.size(); first += 3) {
    const WindowTriangle triangle = candidate.triangle(&indices[first]);
    if (!is_clipped(triangle) && !depths.shows(triangle)) continue;
    for (size_t i = 0; i < 3; ++i) indices[kept++] = indices[first + i];
  }
  indices.resize(kept);
}

}  // namespace

VisibleTriangles find_visible_triangles(const Setup& setup, std::span<const DrawItem> items, const Pass& pass,
                                        const std::array<glm::vec2, 4>& sample_places) {
  std::vector<const DrawItem*> covered;
  uint64_t triangles = 0;
  Rect area;
  for (const DrawItem& item : items) {
    if (item.is_ground() && &item == items.data()) continue;
    if (item.is_ground() || item.space != ItemSpace::world || !has_plain_state(item)) break;
    if (!is_simple(item) || intersection(item.extent, pass.window).empty()) continue;
    covered.push_back(&item);
    area = enclosing(area, intersection(item.extent, pass.window));
    triangles += item.geometry->primitive_count;
  }
  const bool costly = std::ranges::any_of(covered, [](const DrawItem* item) { return item->look.lit(); });
  if (!costly || triangles < fewest_triangles || triangles > most_triangles) return {};
  if (covered.size() == 1 && covered.front()->geometry->convex) return {};

  const glm::dvec3 half(glm::dvec2(setup.scene().size) / 2.0, 0.5);
  const glm::dvec3 corner(area.x, setup.scene().size.y - area.bottom(), 0);
  const glm::dmat4 to_window =
      glm::scale(glm::translate(glm::dmat4(1), half - corner + glm::dvec3(pass.jitter, 0)), half) *
      setup.view.projection * setup.view.matrix;
  SampleDepths depths({area.width, area.height}, sample_places);
  VisibleTriangles visible;
  std::vector<Candidate> candidates;
  for (const DrawItem* item : covered) {
    const std::vector<Batch>& batches = item->geometry->batches;
    auto& lists = visible[item];
    lists.resize(batches.size());
    for (size_t i = 0; i < batches.size(); ++i) {
      candidates.push_back({project(batches[i], glm::mat4(to_window * item->transform)), &lists[i]});
      draw_batch(batches[i], item->state, candidates.back(), depths);
    }
  }
  for (const Candidate& candidate : candidates) drop_hidden(candidate, depths);
  return visible;
}

}  // namespace tessera
