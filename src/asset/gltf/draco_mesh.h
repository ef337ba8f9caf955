#pragma once

#include "asset/gltf/buffers.h"

namespace draco {
class Mesh;
}

namespace tessera::gltf {

/// A primitive's geometry, unpacked as KHR_draco_mesh_compression describes.
class DracoMesh {
 public:
  DracoMesh(Buffers& buffers, const Json& extension);

  Accessor indices() const;

  /// `id` is the attribute's entry in the extension, and `form` what its accessor says of it.
  Accessor attribute(const Json& id, const NumberArray& form) const;

 private:
  Buffers& buffers_;
  std::shared_ptr<const draco::Mesh> mesh_;
};

}  // namespace tessera::gltf
