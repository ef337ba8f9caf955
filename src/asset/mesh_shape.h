#pragma once

#include <span>

#include "asset/mesh.h"

namespace tessera {

/// Fills in the bounds, outline and primitive count from the chunks.
void measure(Mesh& mesh);

/// Works out `Mesh::closed`. It says no for meshes so large that finding out would cost more than it saves.
bool is_closed(const Mesh& mesh);

/// The outermost of the points in each of about 300 directions.
std::vector<glm::dvec3> outline_of(std::span<const glm::dvec3> points);

size_t memory_of(const Mesh& mesh);

}  // namespace tessera
