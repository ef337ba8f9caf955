#pragma once

#include "asset/mesh_source.h"

namespace tessera {

/// Which of a mesh's vertices go into one chunk, and its primitives in terms of them.
struct ChunkPlan {
  std::vector<uint32_t> vertices;
  std::vector<uint16_t> indices;
};

/// The result does not depend on the number of threads.
std::vector<ChunkPlan> plan_chunks(const MeshSource& source);

}  // namespace tessera
