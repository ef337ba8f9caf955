#pragma once

#include "asset/document.h"
#include "asset/import_job.h"

namespace tessera {

// Each reads the job's bytes, and decodes the textures that it needs.

Document read_gltf(ImportJob& job);  ///< Text or GLB, whichever the bytes are.
Document read_3mf(ImportJob& job);
Document read_obj(ImportJob& job);
Document read_off(ImportJob& job);
Document read_ply(ImportJob& job);
Document read_stl(ImportJob& job);
Document read_with_assimp(ImportJob& job);  ///< This one reads the job's path, in a child process.

}  // namespace tessera
