#include "regress/paths.h"

#include <fstream>

#include "core/error.h"
#include "core/hash.h"

namespace tessera {

fs::path resolved(const fs::path& path) {
  const fs::path absolute = fs::current_path() / path;
  std::error_code error;
  fs::path real = fs::weakly_canonical(absolute, error);
  if (error) real = absolute.lexically_normal();
  return real.has_filename() ? real : real.parent_path();
}

bool is_within(const fs::path& path, const fs::path& folder) {
  return *resolved(path).lexically_relative(resolved(folder)).begin() != "..";
}

fs::path portable(const fs::path& path) {
  // The file itself may be a link, and its goldens are beside the link.
  const fs::path real = resolved(path.parent_path()) / path.filename();
  if (is_within(real.parent_path(), ".")) return real.lexically_relative(resolved("."));
  const fs::path typed = path.lexically_normal();
  return resolved(typed) == resolved(path) ? typed : real;
}

fs::path frames_folder(const fs::path& scene) { return scene.parent_path() / "golden" / scene.stem(); }

fs::path golden_path(const fs::path& scene, const std::string& frame) {
  return (frame.empty() ? frames_folder(scene) : frames_folder(scene) / frame) += ".png";
}

std::string frame_file_stem(std::string_view text) {
  constexpr std::string_view reserved = "%/\\:*?\"<>|";
  constexpr size_t longest = 200;
  std::string stem;
  for (const char c : text) {
    const bool starts_character = (c & 0xc0) != 0x80;
    if (stem.size() >= longest && starts_character) return fmt::format("{}~{}", stem, digest(text));
    const auto byte = static_cast<uint8_t>(c);
    stem += byte < ' ' || reserved.find(c) != std::string_view::npos ? fmt::format("%{:02X}", byte) : std::string(1, c);
  }
  return stem;
}

fs::path writable_golden(const fs::path& scene, const std::string& frame) {
  if (frame.find_first_of(std::string_view("/\0", 2)) != std::string::npos) {
    fail_input("{}: \"{}\" is not the name of a frame; run `tessera test` again", scene.string(), frame);
  }
  fs::path golden = golden_path(scene, frame);
  if (!is_within(golden, scene.parent_path() / "golden") || resolved(golden).extension() != ".png") {
    fail_input("{}: a link leads from it to {}, which is no golden; remove the link", golden.string(),
               resolved(golden).string());
  }
  return golden;
}

std::string start_of(const fs::path& path) {
  std::error_code error;
  if (!fs::is_regular_file(path, error)) return {};
  std::string start(400, '\0');
  start.resize(std::ifstream(path, std::ios::binary).read(start.data(), start.size()).gcount());
  return start;
}

std::string digest(std::string_view bytes) { return fmt::format("{:016x}", hash_of(bytes)); }

}  // namespace tessera
