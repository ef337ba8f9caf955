#pragma once

#include "asset/document.h"
#include "asset/import_job.h"

namespace tessera {

/// Poses and bakes what does not move, and keeps the rest to pose on demand. No geometry at all is bad input.
std::shared_ptr<const Model> make_model(Document document, const ImportJob& job);

}  // namespace tessera
