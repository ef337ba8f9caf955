#include <zlib.h>

#include <algorithm>
#include <cmath>

#include "asset/import.h"
#include "core/files.h"
#include "image/decode.h"
#include "targets.h"

namespace tessera::fuzz {
namespace {

/// What the GL will take on trust.
void check_chunk(const Chunk& chunk, Topology topology) {
  const size_t count = chunk.positions.size();
  require(chunk.indices.size() % static_cast<size_t>(topology) == 0, "primitives are whole");
  require(std::ranges::all_of(chunk.indices, [&](size_t index) { return index < count; }), "indices are in range");
  for (const glm::vec3& p : chunk.positions)
    require(std::isfinite(p.x) && std::isfinite(p.y) && std::isfinite(p.z), "positions are finite");
  for (const size_t size : {chunk.normals.size(), chunk.tangents.size(), chunk.colors.size(),
                            chunk.uvs[0].packed.size(), chunk.uvs[0].exact.size()}) {
    require(size == 0 || size == count, "each vertex has each attribute");
  }
}

void import(const char* name, std::string_view bytes) {
  const auto model = import_model_bytes(scratch_folder() / name, bytes, {});
  for (const double seconds : {0.0, 0.5}) {
    const auto pose = model->pose(seconds);
    for (const Part& part : pose->parts) {
      for (const Chunk& chunk : part.mesh->chunks) check_chunk(chunk, part.mesh->topology);
    }
  }
  for (const glm::dvec3& p : model->outline()) require(std::isfinite(p.x + p.y + p.z), "the outline is finite");
}

void mtl(std::string_view text) {
  write_file(scratch_folder() / "fuzzed.mtl", text);
  import("a.obj", "mtllib fuzzed.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n");
}

std::string little_endian(uint32_t number, size_t bytes) { return {reinterpret_cast<const char*>(&number), bytes}; }

/// A ZIP archive of uncompressed files.
std::string zipped(const std::map<std::string, std::string_view>& files) {
  const std::string zeros(10, '\0');
  std::string body;
  std::string directory;
  for (const auto& [name, bytes] : files) {
    const uint32_t checksum = crc32(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
    const std::string size = little_endian(bytes.size(), 4);
    const std::string header =
        fmt::format("{0}{1}{2}{2}{3}", zeros, little_endian(checksum, 4), size, little_endian(name.size(), 4));
    directory +=
        fmt::format("PK\1\2{}{}{}{}{}", little_endian(0, 2), header, zeros, little_endian(body.size(), 4), name);
    body += fmt::format("PK\3\4{}{}{}", header, name, bytes);
  }
  const std::string count = little_endian(files.size(), 2);
  return body + directory + "PK\5\6" + little_endian(0, 4) + count + count + little_endian(directory.size(), 4) +
         little_endian(body.size(), 4) + little_endian(0, 2);
}

/// The input is the model's XML, as the archive's checksum would stop any change to it at the door.
void three_mf(std::string_view xml) {
  constexpr std::string_view relationships =
      R"(<Relationships><Relationship Target="/3D/3dmodel.model" )"
      R"(Type="http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel"/></Relationships>)";
  import("a.3mf", zipped({{"_rels/.rels", relationships}, { "3D/3dmodel.model", xml }}));
}

void image(std::string_view bytes) {
  if (bytes.starts_with("#?")) {
    decode_hdr(bytes, "a.hdr");
    return;
  }
  const Image decoded = decode_rgba(bytes, "a.png");
  require(decoded.samples.size() == size_t{4} * decoded.width * decoded.height, "an image has all its pixels");
}

}  // namespace

Targets model_targets() {
  return {{"gltf", [](std::string_view bytes) { import("a.gltf", bytes); }},
          {"obj", [](std::string_view bytes) { import("a.obj", bytes); }},
          {"stl", [](std::string_view bytes) { import("a.stl", bytes); }},
          {"ply", [](std::string_view bytes) { import("a.ply", bytes); }},
          {"off", [](std::string_view bytes) { import("a.off", bytes); }},
          {"mtl", mtl},
          {"image", image},
          {"3mf", three_mf}};
}

}  // namespace tessera::fuzz
