#include "asset/gltf/primitives.h"

#include <fmt/core.h>

#include "asset/gltf/draco_mesh.h"
#include "asset/mesh_source.h"
#include "asset/vertex_color.h"

namespace tessera::gltf {
namespace {

enum class Mode { points, lines, line_loop, line_strip, triangles, triangle_strip, triangle_fan };

Mode mode_of(const Json& primitive) { return static_cast<Mode>(primitive["mode"].whole(4)); }
bool is_list(Mode mode) { return mode == Mode::points || mode == Mode::lines || mode == Mode::triangles; }

Topology topology_of(Mode mode) {
  return mode == Mode::points ? Topology::points : mode < Mode::triangles ? Topology::lines : Topology::triangles;
}

/// The corners of a loop, strip or fan as separate lines or triangles.
std::vector<uint32_t> unroll(Mode mode, const MeshSource& source) {
  const size_t count = source.corner_count();
  std::vector<uint32_t> corners;
  const auto add = [&](std::initializer_list<size_t> places) {
    for (const size_t i : places) corners.push_back(source.indices.empty() ? i : source.indices.index(i));
  };
  for (size_t i = 1; i < count; ++i) {
    if (mode < Mode::triangles) {
      add({i - 1, i});
    } else if (i >= 2 && mode == Mode::triangle_fan) {
      add({i - 1, i, 0});
    } else if (i >= 2) {
      add({i - 2, i - 1 + i % 2, i - i % 2});
    }
  }
  if (mode == Mode::line_loop && count > 1) add({count - 1, 0});
  return corners;
}

/// Hands out a primitive's arrays, and keeps alive those that had to be unpacked.
class Arrays {
 public:
  Arrays(Buffers& buffers, const Json& primitive)
      : buffers_(buffers), primitive_(primitive), packed_(primitive.extension("KHR_draco_mesh_compression")) {
    if (packed_) draco_.emplace(buffers, packed_);
  }

  /// Empty if it is absent. The first one asked for sets the number of vertices.
  NumberArray attribute(const std::string& name, int least_width) {
    const Json reference = primitive_["attributes"][name];
    if (!reference) return {};
    const Json id = packed_["attributes"][name];
    return checked(id ? draco_->attribute(id, buffers_.describe(reference)) : buffers_.accessor(reference), reference,
                   least_width);
  }

  std::vector<glm::vec3> offsets(const Json& reference) {
    if (!reference) return {};
    std::vector<glm::vec3> values = checked(buffers_.accessor(reference), reference, 3).vectors<3>();
    kept_.pop_back();
    return values;
  }

  std::optional<NumberArray> indices() {
    const Json reference = primitive_["indices"];
    if (draco_) return draco_->indices();
    if (!reference) return std::nullopt;
    const NumberArray array = kept_.emplace_back(buffers_.accessor(reference));
    if (array.width != 1 ||
        (array.scalar != Scalar::u8 && array.scalar != Scalar::u16 && array.scalar != Scalar::u32)) {
      reference.fail("indices must be unsigned integers");
    }
    return array;
  }

  bool is_draco() const { return draco_.has_value(); }

 private:
  NumberArray checked(Accessor accessor, const Json& reference, int least_width) {
    if (accessor.width < least_width || accessor.width > 4) reference.fail("its accessor has the wrong type");
    if (!kept_.empty() && accessor.count != kept_[0].count) {
      reference.fail(fmt::format("it has {} values for {} positions", accessor.count, kept_[0].count));
    }
    return kept_.emplace_back(std::move(accessor));
  }

  Buffers& buffers_;
  Json primitive_;
  Json packed_;
  std::optional<DracoMesh> draco_;
  std::vector<Accessor> kept_;
};

MeshData copy_of(const MeshSource& source) {
  MeshData data{.topology = source.topology,
                .positions = source.positions.vectors<3>(),
                .normals = source.normals.vectors<3>(),
                .tangents = source.tangents.vectors<4>(),
                .uvs = {source.uvs[0].vectors<2>(), source.uvs[1].vectors<2>()}};
  for (const glm::vec4& color : source.colors.vectors<4>()) data.colors.push_back(color_bytes_from_linear(color));
  for (size_t i = 0; i < source.indices.count; ++i) data.indices.push_back(source.indices.index(i));
  return data;
}

std::vector<Influence> read_influences(ImportJob& job, Arrays& arrays, const Json& primitive) {
  std::vector<std::pair<NumberArray, NumberArray>> sets;
  while (true) {
    const NumberArray joints = arrays.attribute(fmt::format("JOINTS_{}", sets.size()), 4);
    const NumberArray weights = arrays.attribute(fmt::format("WEIGHTS_{}", sets.size()), 4);
    if (joints.empty() != weights.empty()) primitive["attributes"].fail("it needs both JOINTS and WEIGHTS, or neither");
    if (joints.empty()) break;
    job.count_array_bytes(joints.count * 4 * sizeof(Influence));
    sets.emplace_back(joints, weights);
  }
  std::vector<Influence> influences;
  for (uint32_t vertex = 0; !sets.empty() && vertex < sets[0].first.count; ++vertex) {
    for (const auto& [joints, weights] : sets) {
      for (int i = 0; i < 4; ++i) {
        const float weight = weights.number(vertex, i);
        const float joint = joints.number(vertex, i);
        if (weight == 0) continue;
        if (!(weight > 0 && joint >= 0 && joint < 1e9F))
          primitive["attributes"].fail("a joint or weight is negative or NaN");
        influences.push_back({vertex, static_cast<uint32_t>(joint), weight});
      }
    }
  }
  return influences;
}

}  // namespace

std::optional<PrimitiveTask> plan_primitive(ImportJob& job, const Buffers& buffers, Materials& materials,
                                            const Json& json, MeshUse use, std::string name) {
  if (json["mode"].whole(0) > static_cast<uint64_t>(Mode::triangle_fan)) json["mode"].fail("it must be from 0 to 6");
  const Json position = json["attributes"]["POSITION"];
  if (!position) {
    job.warn("a primitive that has no positions is left out");
    return {};
  }
  const Mode mode = mode_of(json);
  // Many primitives may share one long array of vertices, each using a few of them.
  const uint64_t vertex_count = buffers.describe(position).count;
  const uint64_t corner_count = json["indices"] ? buffers.describe(json["indices"]).count : vertex_count;
  job.count_geometry(std::min(vertex_count, corner_count),
                     is_list(mode) ? corner_count / static_cast<size_t>(topology_of(mode)) : corner_count);

  const Material& material = materials.get(json["material"], static_cast<bool>(json["attributes"]["COLOR_0"]));
  return PrimitiveTask{json, &material, use, std::move(name), corner_count};
}

std::vector<uint64_t> mesh_recipe(const PrimitiveTask& task) {
  const Json& json = task.json;
  if (task.use.skinned || task.use.morphed || json.extension("KHR_draco_mesh_compression")) return {};
  constexpr uint64_t absent = UINT64_MAX;
  const Material& material = *task.material;
  const auto accessor = [&](const std::string& name) { return json["attributes"][name].whole(absent); };
  const auto uvs = [&](int set) { return accessor(fmt::format("TEXCOORD_{}", material.uv_numbers[set])); };
  const std::array choices{material.uses_uvs[0], material.uses_uvs[1], material.exact_uvs,
                           material.surface->alpha_mode == AlphaMode::blend};
  std::vector<uint64_t> recipe{json["indices"].whole(absent),
                               json["mode"].whole(4),
                               accessor("POSITION"),
                               accessor("NORMAL"),
                               accessor("COLOR_0"),
                               material.surface->normal_map.image ? accessor("TANGENT") : absent,
                               uvs(0),
                               uvs(1)};
  recipe.insert(recipe.end(), choices.begin(), choices.end());
  return recipe;
}

Primitive read_primitive(ImportJob& job, Buffers& buffers, const PrimitiveTask& task) {
  job.check_time();
  const Json& json = task.json;
  const Material& material = *task.material;
  Arrays arrays(buffers, json);
  const Mode mode = arrays.is_draco() ? Mode::triangles : mode_of(json);
  MeshSource source{.name = task.name, .topology = topology_of(mode), .linear_colors = true};
  source.positions = arrays.attribute("POSITION", 3);
  source.normals = arrays.attribute("NORMAL", 3);
  source.colors = arrays.attribute("COLOR_0", 3);
  if (material.surface->normal_map.image && !source.normals.empty()) source.tangents = arrays.attribute("TANGENT", 4);
  for (size_t set = 0; set < source.uvs.size(); ++set) {
    if (material.uses_uvs[set] || (set == 0 && job.options().keep_unused_uvs)) {
      source.uvs[set] = arrays.attribute(fmt::format("TEXCOORD_{}", material.uv_numbers[set]), 2);
    }
  }
  source.exact_uvs = material.exact_uvs;
  source.may_reorder = material.surface->alpha_mode != AlphaMode::blend;

  const std::optional<NumberArray> indices = arrays.indices();
  if (indices && indices->empty()) return {};
  source.indices = indices.value_or(NumberArray());
  source.join_equal = !indices;
  std::vector<uint32_t> unrolled;
  // Draco data has counts of its own, which may be higher than the accessors'.
  if (source.corner_count() > task.corner_count) job.count_geometry(source.positions.count, source.primitive_count());
  if (!is_list(mode)) {
    unrolled = unroll(mode, source);
    if (unrolled.empty()) return {};
    source.indices = view_of(unrolled);
  }
  if (source.corner_count() % static_cast<size_t>(source.topology) != 0) {
    job.warn("a primitive ends with an incomplete line or triangle, which is left out");
  }

  const bool skinned = task.use.skinned && json["attributes"]["JOINTS_0"];
  const std::vector<Json> targets = task.use.morphed ? json["targets"].items() : std::vector<Json>();
  if (!skinned && targets.empty()) return build_primitive(source, material.surface);

  job.count_array_bytes(source.positions.count * sizeof(glm::vec3) * (5 + 3 * targets.size()));
  auto mesh = std::make_shared<Deformable>(Deformable{task.name, copy_of(source), source.exact_uvs});
  if (skinned) mesh->influences = read_influences(job, arrays, json);
  for (const Json& target : targets) {
    if (target["COLOR_0"] || target["TEXCOORD_0"] || target["TEXCOORD_1"]) {
      job.warn("morph targets' colours and texture coordinates are left out");
    }
    MorphTarget& offsets = mesh->targets.emplace_back(MorphTarget{arrays.offsets(target["POSITION"])});
    if (!source.normals.empty()) offsets.normals = arrays.offsets(target["NORMAL"]);
    if (!source.tangents.empty()) offsets.tangents = arrays.offsets(target["TANGENT"]);
  }
  return {.deformable = mesh, .material = material.surface};
}

}  // namespace tessera::gltf
