#pragma once

#include "asset/document.h"
#include "asset/gltf/materials.h"

namespace tessera::gltf {

/// How the nodes that use a mesh bend it.
struct MeshUse {
  bool skinned = false;
  bool morphed = false;
};

/// Reads one entry of a mesh's "primitives". `name` is what messages call it.
Primitive read_primitive(ImportJob& job, Buffers& buffers, Materials& materials, const Json& json, MeshUse use,
                         const std::string& name);

}  // namespace tessera::gltf
