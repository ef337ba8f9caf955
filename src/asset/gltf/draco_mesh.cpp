#include "asset/gltf/draco_mesh.h"

#include <draco/compression/decode.h>

namespace tessera::gltf {

DracoMesh::DracoMesh(Buffers& buffers, const Json& extension) : buffers_(buffers) {
  const std::string_view bytes = buffers.view(extension["bufferView"]);
  draco::DecoderBuffer input;
  input.Init(bytes.data(), bytes.size());
  const auto mesh = std::make_shared<draco::Mesh>();
  draco::Status status;
  try {
    status = draco::Decoder().DecodeBufferToGeometry(&input, mesh.get());
  } catch (const std::exception&) {
    extension.fail("its Draco data is damaged, or needs more memory than there is");
  }
  if (!status.ok()) extension.fail("its Draco data is damaged: " + status.error_msg_string());
  mesh_ = mesh;
}

Accessor DracoMesh::indices() const {
  static_assert(sizeof(draco::Mesh::Face) == 3 * sizeof(uint32_t));
  if (mesh_->num_faces() == 0) return {};
  return {{.data = reinterpret_cast<const char*>(&mesh_->face(draco::FaceIndex(0))),
           .count = size_t{3} * mesh_->num_faces(),
           .stride = sizeof(uint32_t),
           .scalar = Scalar::u32}};
}

Accessor DracoMesh::attribute(const Json& id, const NumberArray& form) const {
  const draco::PointAttribute* attribute = mesh_->GetAttributeByUniqueId(static_cast<uint32_t>(id.whole()));
  if (attribute == nullptr) id.fail("the Draco data has no such attribute");
  Accessor accessor{form};
  switch (attribute->data_type()) {
    case draco::DT_INT8: accessor.scalar = Scalar::i8; break;
    case draco::DT_UINT8: accessor.scalar = Scalar::u8; break;
    case draco::DT_INT16: accessor.scalar = Scalar::i16; break;
    case draco::DT_UINT16: accessor.scalar = Scalar::u16; break;
    case draco::DT_INT32: accessor.scalar = Scalar::i32; break;
    case draco::DT_UINT32: accessor.scalar = Scalar::u32; break;
    case draco::DT_FLOAT32: accessor.scalar = Scalar::f32; break;
    default: id.fail("the Draco attribute's type is not one of glTF");
  }
  accessor.count = mesh_->num_points();
  accessor.width = attribute->num_components();
  accessor.stride = accessor.width * size_of(accessor.scalar);
  const std::shared_ptr<std::string> values = buffers_.allocate(accessor.count * accessor.stride);
  for (uint32_t point = 0; point < accessor.count; ++point) {
    const size_t offset = attribute->mapped_index(draco::PointIndex(point)).value() * attribute->byte_stride();
    if (offset + accessor.stride > attribute->buffer()->data_size()) id.fail("the Draco data is damaged");
    std::memcpy(values->data() + point * accessor.stride, attribute->buffer()->data() + offset, accessor.stride);
  }
  accessor.data = values->data();
  accessor.storage = values;
  return accessor;
}

}  // namespace tessera::gltf
