#pragma once

#include <filesystem>
#include <memory>
#include <span>
#include <string>

#include "asset/model.h"
#include "core/error.h"

namespace tessera {

/// Whether the extension, in any letter case, is that of a model format.
bool is_model_file(const std::filesystem::path& path);

std::shared_ptr<const Model> import_model(const std::filesystem::path& path, const ImportOptions& options);

/// Imports `bytes` as if they were the file at `path`, for fuzzing and tests. Formats that assimp reads need the file.
std::shared_ptr<const Model> import_model_bytes(const std::filesystem::path& path, std::string_view bytes,
                                                const ImportOptions& options);

/// assimp runs in a child process, so that its crashes and hangs become errors. That process is this program, started
/// with `import_worker_argument` first; `main` passes the other arguments here.
constexpr std::string_view import_worker_argument = "--import-worker";
Status run_import_worker(std::span<const std::string> arguments);

}  // namespace tessera
