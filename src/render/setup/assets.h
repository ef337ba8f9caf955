#pragma once

#include <mutex>
#include <set>

#include "asset/model.h"
#include "core/cache.h"
#include "core/files.h"
#include "core/limits.h"
#include "gl/shader_source.h"
#include "render/setup/environment_map.h"
#include "render/setup/geometry.h"
#include "render/setup/pyramid.h"
#include "scene/object.h"

namespace tessera {

struct AssetOptions {
  std::vector<fs::path> allowed_folders;  ///< Besides the model's, the scene's and the working directory.
  bool strict = false;                    ///< A missing texture or material file is an error.
  double time_limit_seconds = limits::default_time_limit_seconds;
};

/// Grey values to displace by.
struct HeightMap {
  uint64_t id = 0;
  Image16 image;
  double lowest = 0;
  double highest = 0;

  size_t memory_bytes() const { return 2 * image.samples.size(); }
};

/// Everything that frames are made from, in main memory: each file is read once, and shared by all threads.
class Assets {
 public:
  explicit Assets(AssetOptions options) : options_(std::move(options)) {}

  const AssetOptions& options() const { return options_; }

  std::shared_ptr<const Model> model(const Object& object, const fs::path& scene_folder);
  std::shared_ptr<const Pyramid> texture(const std::shared_ptr<const Image>& image, bool srgb);
  std::shared_ptr<const Pyramid> texture(const fs::path& path, bool srgb, bool bottom_first = false);
  std::shared_ptr<const HeightMap> height_map(const fs::path& path);
  std::shared_ptr<const EnvironmentMap> environment(const fs::path& path);
  std::shared_ptr<const ShaderSource> shader(const fs::path& path);

  /// `make` returns a Geometry, and `key` is a hash of all that it uses.
  template <class Make>
  std::shared_ptr<const Geometry> geometry(uint64_t key, const Make& make) {
    return geometries_.get(key, [&] { return std::make_shared<const Geometry>(make()); });
  }

  /// Drops what has not been used for a while.
  void trim();

  /// Every file that has been read or looked for.
  std::vector<fs::path> sources() const;
  void add_source(const fs::path& path);

  /// Whether this is one of those files, by whatever name.
  bool is_source(const fs::path& path) const;

 private:
  std::string read_source(const fs::path& path, int64_t max_bytes);

  static constexpr size_t budget = 64 << 20;

  AssetOptions options_;
  Cache<const Model> models_{budget};
  Cache<const Pyramid> textures_{budget};
  Cache<const HeightMap> height_maps_{budget};
  Cache<const EnvironmentMap> environments_{budget};
  Cache<const ShaderSource> shaders_{budget / 8};
  // Small, so that a long sweep over shapes or poses levels off early.
  Cache<const Geometry> geometries_{budget / 16};
  mutable std::mutex sources_mutex_;
  std::set<fs::path> sources_;
  std::set<std::pair<uint64_t, uint64_t>> source_identities_;
};

}  // namespace tessera
