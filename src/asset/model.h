#pragma once

#include <filesystem>
#include <glm/mat3x3.hpp>
#include <glm/vec4.hpp>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "asset/mesh.h"
#include "image/image.h"

namespace tessera {

struct Sampling {
  enum class Wrap { repeat, clamp, mirror };
  Wrap wrap_u = Wrap::repeat;
  Wrap wrap_v = Wrap::repeat;
  bool smooth_magnify = true;
  bool smooth_minify = true;
  bool mipmaps = true;

  /// Tells all samplings apart.
  int key() const {
    const int flags = (smooth_magnify ? 1 : 0) + (smooth_minify ? 2 : 0) + (mipmaps ? 4 : 0);
    return (static_cast<int>(wrap_u) * 3 + static_cast<int>(wrap_v)) * 8 + flags;
  }
  bool operator==(const Sampling&) const = default;
};

struct TextureUse {
  std::shared_ptr<const Image> image;  ///< RGBA, or null for no texture.
  Sampling sampling;
  int uv_set = 0;  ///< 0 or 1.
  glm::mat3 uv_transform{1};

  bool operator==(const TextureUse&) const = default;
};

enum class AlphaMode { opaque, mask, blend };

/// glTF's metallic-roughness material, which every reader fills. Colours are linear.
struct SurfaceMaterial {
  glm::vec4 base_color{1};
  float metallic = 0;
  float roughness = 0.7F;
  glm::vec3 emissive{0};
  float normal_scale = 1;
  float occlusion_strength = 1;
  AlphaMode alpha_mode = AlphaMode::opaque;
  float alpha_cutoff = 0.5F;
  bool double_sided = true;
  bool unlit = false;
  TextureUse base_color_map;
  TextureUse metallic_roughness_map;
  TextureUse normal_map;
  TextureUse occlusion_map;
  TextureUse emissive_map;

  bool operator==(const SurfaceMaterial&) const = default;
};

/// A mesh in its place. The transform may mirror.
struct Part {
  std::shared_ptr<const Mesh> mesh;
  std::shared_ptr<const SurfaceMaterial> material;
  glm::dmat4 transform{1};
};

/// Looks along -Z of its transform, with +Y up.
struct ModelCamera {
  std::string name;
  glm::dmat4 transform{1};
  bool orthographic = false;
  double fov = 0;     ///< Vertical, in degrees.
  double height = 0;  ///< Visible, when orthographic.
  double near = 0;
  std::optional<double> far;
};

/// Shines along -Z of its transform.
struct ModelLight {
  enum class Type { directional, spot, point };
  Type type = Type::point;
  glm::dmat4 transform{1};
  glm::vec3 color{1};    ///< Linear.
  double intensity = 1;  ///< Lux or candela, as in glTF.
  std::optional<double> range;
  double inner_angle = 0;  ///< From the axis, in degrees.
  double outer_angle = 45;
};

/// A model at one moment, with +Y up.
struct Pose {
  std::vector<Part> parts;
  std::vector<ModelCamera> cameras;
  std::vector<ModelLight> lights;
};

enum class UpAxis { from_file, x, y, z };

struct ImportOptions {
  UpAxis up = UpAxis::from_file;
  std::string scene;  ///< A glTF scene's name or number; empty for the file's default.
  std::string clip;   ///< An animation's name or number, "all" or "none"; empty for the first.
  /// Where the files that the model refers to may lie, besides its own folder.
  std::vector<std::filesystem::path> allowed_folders;
  double time_limit_seconds = 120;
  /// Whether to keep texture coordinates that the file's own materials do not use. Clear it where no texture or
  /// shader is put on the model: that saves an eighth of a large mesh's memory.
  bool keep_unused_uvs = true;
};

/// An imported file. It is safe to use from many threads.
class Model {
 public:
  virtual ~Model() = default;

  /// Skinned and morphed meshes are posed here. A model that does not move returns the same pose every time. Before
  /// the clip starts and after it ends, it holds still.
  virtual std::shared_ptr<const Pose> pose(double seconds) const = 0;

  /// Points that outline the model over its whole clip, for framing: a few hundred at most.
  virtual const std::vector<glm::dvec3>& outline() const = 0;

  /// A message for each texture or material file that was left out.
  virtual const std::vector<std::string>& missing() const = 0;

  /// Every file that was read or looked for.
  virtual const std::vector<std::filesystem::path>& sources() const = 0;

  virtual size_t memory_bytes() const = 0;
};

}  // namespace tessera
