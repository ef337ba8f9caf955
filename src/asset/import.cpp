#include "asset/import.h"

#include <malloc.h>

#include "asset/document_model.h"
#include "asset/readers.h"
#include "core/files.h"

namespace tessera {

bool is_model_file(const fs::path& path) { return extension_of(path) == ".gltf" || extension_of(path) == ".glb"; }

std::shared_ptr<const Model> import_model(const fs::path& path, const ImportOptions& options) {
  const MappedFile file(path);
  ImportJob job(path, options, file.bytes(), &file);
  auto model = make_model(read_gltf(job), job);
  malloc_trim(0);
  return model;
}

Status run_import_worker(std::span<const std::string>) { return Status::bad_input; }

}  // namespace tessera
