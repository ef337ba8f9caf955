#pragma once

#include "asset/document.h"
#include "asset/gltf/materials.h"

namespace tessera::gltf {

/// How the nodes that use a mesh bend it.
struct MeshUse {
  bool skinned = false;
  bool morphed = false;
};

/// One entry of a mesh's "primitives", to be read.
struct PrimitiveTask {
  Json json;
  const Material* material = nullptr;
  MeshUse use;
  std::string name;  ///< What messages call it.
  uint64_t corner_count = 0;
};

/// Counts the primitive against the limits, and asks for its material. Returns nothing if it has no positions.
std::optional<PrimitiveTask> plan_primitive(ImportJob& job, const Buffers& buffers, Materials& materials,
                                            const Json& json, MeshUse use, std::string name);

/// Tasks that give the same numbers, if there are any, make the same finished mesh.
std::vector<uint64_t> mesh_recipe(const PrimitiveTask& task);

/// It is safe from many threads. The result has no material if there is nothing to draw.
Primitive read_primitive(ImportJob& job, Buffers& buffers, const PrimitiveTask& task);

}  // namespace tessera::gltf
