#include "asset/import.h"

#include <malloc.h>

#include <algorithm>

#include "asset/document_model.h"
#include "asset/readers.h"
#include "core/files.h"

namespace tessera {
namespace {

using Reader = Document (*)(ImportJob&);

/// assimp misreads these, hangs on them when they are cut short, or takes several times as long.
constexpr std::array<std::pair<std::string_view, Reader>, 8> own_formats{{
    {".3mf", read_3mf},
    {".glb", read_gltf},
    {".gltf", read_gltf},
    {".obj", read_obj},
    {".off", read_off},
    {".ply", read_ply},
    {".stl", read_stl},
    {".vrm", read_gltf},
}};

constexpr auto assimp_formats = std::to_array<std::string_view>(
    {".3ds", ".ac",  ".amf", ".ase", ".b3d", ".blend", ".cob",     ".dae", ".dxf", ".fbx",  ".hmp", ".ifc",
     ".iqm", ".lwo", ".lws", ".lxo", ".md2", ".md3",   ".md5mesh", ".mdc", ".mdl", ".ms3d", ".nff", ".ogex",
     ".pmx", ".q3o", ".q3s", ".sib", ".smd", ".x",     ".x3d",     ".xgl", ".zae", ".zgl"});

Reader reader_for(const fs::path& path) {
  const std::string extension = extension_of(path);
  for (const auto& [own, reader] : own_formats) {
    if (extension == own) return reader;
  }
  return std::ranges::count(assimp_formats, extension) != 0 ? read_with_assimp : nullptr;
}

std::shared_ptr<const Model> run(ImportJob& job) {
  const Reader reader = reader_for(job.path());
  if (reader == nullptr) {
    fail_input(
        "{}: its extension is not that of a model format; use glTF, OBJ, STL, PLY, FBX, Collada, 3MF or another in "
        "docs/models.md",
        job.name());
  }
  if (job.bytes().empty()) fail_input("{}: the file is empty; copy or export it again", job.name());
  return make_model(reader(job), job);
}

}  // namespace

bool is_model_file(const fs::path& path) { return reader_for(path) != nullptr; }

std::shared_ptr<const Model> import_model(const fs::path& path, const ImportOptions& options) {
  const MappedFile file(path);
  ImportJob job(path, options, file.bytes(), &file);
  std::shared_ptr<const Model> model = run(job);
  // The allocator would otherwise keep a large import's scratch memory.
  constexpr size_t large_file = 8 << 20;
  if (std::max(file.bytes().size(), model->memory_bytes() / 8) > large_file) malloc_trim(0);
  return model;
}

std::shared_ptr<const Model> import_model_bytes(const fs::path& path, std::string_view bytes,
                                                const ImportOptions& options) {
  ImportJob job(path, options, bytes);
  return run(job);
}

}  // namespace tessera
