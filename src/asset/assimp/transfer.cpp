#include "asset/assimp/transfer.h"

#include <cstring>

namespace tessera::assimp {
namespace {

auto fields(MapData& x) { return std::tie(x.file, x.embedded, x.sampling, x.uv_set, x.uv_transform); }
auto fields(MaterialData& x) { return std::tie(x.factors, x.maps); }
auto fields(MeshData& x) {
  return std::tie(x.topology, x.positions, x.normals, x.uvs[0], x.uvs[1], x.colors, x.indices);
}
auto fields(MorphTarget& x) { return std::tie(x.positions, x.normals); }
auto fields(MeshEntry& x) { return std::tie(x.shape.rest, x.shape.targets, x.shape.influences, x.material); }
auto fields(Node& x) { return std::tie(x.parent, x.translation, x.rotation, x.scale, x.matrix); }
auto fields(Skin& x) { return std::tie(x.joints, x.inverse_binds); }
auto fields(Channel& x) { return std::tie(x.node, x.property, x.interpolation, x.times, x.values); }
auto fields(Document& x) { return std::tie(x.upright, x.nodes, x.placements, x.skins, x.channels); }
auto fields(SceneData& x) {
  return std::tie(x.status, x.error, x.sources, x.missing, x.images, x.materials, x.meshes, x.document);
}

struct Writer {
  std::string bytes;

  void copy(void* data, size_t size) { bytes.append(static_cast<const char*>(data), size); }
  static bool can_hold(size_t /*count*/) { return true; }
};

struct Reader {
  std::string_view bytes;
  bool complete = true;

  void copy(void* data, size_t size) {
    if (!can_hold(size)) return;
    std::memcpy(data, bytes.data(), size);
    bytes.remove_prefix(size);
  }
  bool can_hold(size_t count) { return complete = complete && count <= bytes.size(); }
};

/// Writes or reads a value, so that the two cannot disagree.
template <class Stream, class Value>
void transfer(Stream& stream, Value& value) {
  if constexpr (std::is_trivially_copyable_v<Value>) {
    stream.copy(&value, sizeof value);
  } else if constexpr (requires { value.resize(0); }) {
    size_t count = value.size();
    transfer(stream, count);
    if (count == 0 || !stream.can_hold(count)) return;
    value.resize(count);
    if constexpr (std::is_trivially_copyable_v<typename Value::value_type>) {
      stream.copy(value.data(), count * sizeof(value[0]));
    } else {
      for (auto& item : value) transfer(stream, item);
    }
  } else {
    std::apply([&](auto&... field) { (transfer(stream, field), ...); }, fields(value));
  }
}

}  // namespace

std::string serialize(SceneData& scene) {
  Writer writer;
  transfer(writer, scene);
  return std::move(writer.bytes);
}

std::optional<SceneData> deserialize(std::string_view bytes) {
  Reader reader{bytes};
  SceneData scene;
  transfer(reader, scene);
  if (!reader.complete) return std::nullopt;
  return scene;
}

}  // namespace tessera::assimp
