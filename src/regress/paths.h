#pragma once

#include "core/files.h"

namespace tessera {

/// Absolute, with the links resolved as far as the path exists.
fs::path resolved(const fs::path& path);

/// Whether the path is the folder or lies below it, once links are resolved.
bool is_within(const fs::path& path, const fs::path& folder);

/// Relative to the working directory if it lies below it, so that results mean the same in another checkout.
fs::path portable(const fs::path& path);

/// The golden of a scene's only frame, or of the one that `frame` names: "dome.level=8,0003".
fs::path golden_path(const fs::path& scene, const std::string& frame);

/// The folder for the goldens of a scene with many frames.
fs::path frames_folder(const fs::path& scene);

/// The text as a file name that every system accepts, with a different name for each text.
std::string frame_file_stem(std::string_view text);

/// The golden's path, for writing. A frame that is no plain file name, and a link that leads out of the golden folder,
/// are bad input.
fs::path writable_golden(const fs::path& scene, const std::string& frame);

/// The first few hundred bytes of a regular file, or nothing.
std::string start_of(const fs::path& path);

/// Sixteen hexadecimal digits that stand for the bytes in a file name.
std::string digest(std::string_view bytes);

}  // namespace tessera
