#pragma once

#include "asset/document.h"
#include "asset/import_job.h"

namespace tessera {

// Each reads the job's bytes, and decodes the textures that it needs.

Document read_gltf(ImportJob& job);  ///< Text or GLB, whichever the bytes are.

}  // namespace tessera
