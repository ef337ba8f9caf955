#include "render/setup/assets.h"

#include <sys/stat.h>

#include <algorithm>

#include "asset/import.h"
#include "core/hash.h"
#include "core/log.h"
#include "core/text.h"
#include "image/decode.h"

namespace tessera {
namespace {

/// The device and inode of a regular file.
std::optional<std::pair<uint64_t, uint64_t>> identity_of(const fs::path& path) {
  struct stat info {};
  if (stat(path.c_str(), &info) != 0 || !S_ISREG(info.st_mode)) return std::nullopt;
  return std::pair(info.st_dev, info.st_ino);
}

uint64_t hash_path(const fs::path& path) { return hash_of(path.native()); }

}  // namespace

std::string Assets::read_source(const fs::path& path, int64_t max_bytes) {
  add_source(path);
  return read_file(path, max_bytes);
}

std::shared_ptr<const Model> Assets::model(const Object& object, const fs::path& scene_folder) {
  const auto& model = std::get<ModelFile>(object.geometry);
  const bool keep_unused_uvs = object.shader || object.material.has_textures();
  const uint64_t key = hash_of(hash_path(model.file), model.up, model.scene.text, model.clip.text,
                               hash_path(scene_folder), keep_unused_uvs);
  auto loaded = models_.get(key, [&] {
    ImportOptions options{static_cast<UpAxis>(model.up), model.scene.text, model.clip.text, options_.allowed_folders,
                          options_.time_limit_seconds,   keep_unused_uvs};
    options.allowed_folders.insert(options.allowed_folders.end(), {".", scene_folder / "."});
    auto imported = import_model(model.file, options);
    for (const fs::path& source : imported->sources()) add_source(source);
    return imported;
  });
  if (options_.strict && !loaded->missing().empty()) throw Error(Status::bad_input, join(loaded->missing(), "\n"));
  for (const std::string& message : loaded->missing()) log_warning(message);
  return loaded;
}

std::shared_ptr<const Pyramid> Assets::texture(const std::shared_ptr<const Image>& image, bool srgb) {
  // The pyramid keeps the image alive, so no other can take its address.
  return textures_.get(hash_of(reinterpret_cast<uintptr_t>(image.get()), srgb),
                       [&] { return std::make_shared<const Pyramid>(make_pyramid(image, srgb)); });
}

std::shared_ptr<const Pyramid> Assets::texture(const fs::path& path, bool srgb, bool bottom_first) {
  return textures_.get(hash_of(hash_path(path), srgb, bottom_first), [&] {
    auto image = std::make_shared<Image>(decode_rgba(read_source(path, limits::image_file_bytes), path.string()));
    if (bottom_first) flip_rows(*image);
    return std::make_shared<const Pyramid>(make_pyramid(std::move(image), srgb));
  });
}

std::shared_ptr<const HeightMap> Assets::height_map(const fs::path& path) {
  return height_maps_.get(hash_path(path), [&] {
    Image16 image = decode_grey16(read_source(path, limits::image_file_bytes), path.string());
    const auto [lowest, highest] = std::ranges::minmax(image.samples);
    return std::make_shared<const HeightMap>(
        HeightMap{next_mesh_id(), std::move(image), lowest / 65535.0, highest / 65535.0});
  });
}

std::shared_ptr<const EnvironmentMap> Assets::environment(const fs::path& path) {
  return environments_.get(hash_path(path), [&] {
    return std::make_shared<const EnvironmentMap>(
        prefilter_environment(decode_hdr(read_source(path, limits::image_file_bytes), path.string())));
  });
}

std::shared_ptr<const ShaderSource> Assets::shader(const fs::path& path) {
  return shaders_.get(hash_path(path), [&] {
    return std::make_shared<const ShaderSource>(
        load_shader_source(path, [this](const fs::path& file) { return read_source(file, limits::shader_bytes); }));
  });
}

void Assets::trim() {
  geometries_.trim();
  textures_.trim();
  models_.trim();
  height_maps_.trim();
  environments_.trim();
  shaders_.trim();
}

void Assets::add_source(const fs::path& path) {
  const std::lock_guard lock(sources_mutex_);
  if (!sources_.insert(path).second) return;
  if (const auto identity = identity_of(path)) source_identities_.insert(*identity);
}

bool Assets::is_source(const fs::path& path) const {
  const auto identity = identity_of(path);
  const std::lock_guard lock(sources_mutex_);
  return identity && source_identities_.contains(*identity);
}

std::vector<fs::path> Assets::sources() const {
  const std::lock_guard lock(sources_mutex_);
  return {sources_.begin(), sources_.end()};
}

}  // namespace tessera
