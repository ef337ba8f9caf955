#include "asset/document_model.h"

#include <algorithm>
#include <glm/ext/matrix_transform.hpp>
#include <mutex>
#include <unordered_set>

#include "asset/animation.h"
#include "asset/bake.h"
#include "asset/material_maps.h"
#include "asset/mesh_shape.h"
#include "asset/mesh_source.h"
#include "asset/packing.h"
#include "core/error.h"

namespace tessera {
namespace {

std::shared_ptr<const Mesh> build_deformed(const Deformable& mesh, const MorphTarget& vertices) {
  std::vector<glm::vec4> tangents = mesh.rest.tangents;
  for (size_t i = 0; i < tangents.size(); ++i) tangents[i] = {vertices.tangents[i], tangents[i].w};
  MeshSource source = source_of(mesh.rest);
  source.name = mesh.name;
  source.positions = view_of(vertices.positions);
  source.normals = view_of(vertices.normals);
  source.tangents = view_of(tangents);
  source.exact_uvs = mesh.exact_uvs;
  source.may_be_closed = false;  // Bending can fold a surface through itself.
  return build_mesh(source);
}

/// Cameras and lights take their node's place and direction, but not its scale.
glm::dmat4 without_scale(const glm::dmat4& matrix) {
  const glm::dvec3 back(matrix[2]);
  const glm::dvec3 right = glm::cross(glm::dvec3(matrix[1]), back);
  glm::dmat4 rigid(1);
  if (glm::length(right) > 0) {
    rigid = glm::dmat3(glm::normalize(right), glm::normalize(glm::cross(back, right)), glm::normalize(back));
  }
  rigid[3] = matrix[3];
  return rigid;
}

/// A scale of zero is how files hide a node.
bool is_hidden(const glm::dmat4& transform) { return glm::dmat3(transform) == glm::dmat3(0); }

void unlight_bare_points_and_lines(std::vector<Primitive>& primitives) {
  for (Primitive& primitive : primitives) {
    if (!primitive.material) continue;
    const Mesh* mesh = primitive.mesh.get();
    const Topology topology = mesh != nullptr ? mesh->topology : primitive.deformable->rest.topology;
    const bool has_normals = mesh != nullptr ? !mesh->chunks.empty() && !mesh->chunks[0].normals.empty()
                                             : !primitive.deformable->rest.normals.empty();
    if (topology == Topology::triangles || has_normals) continue;
    auto unlit = std::make_shared<SurfaceMaterial>(*primitive.material);
    unlit->unlit = true;
    primitive.material = unlit;
  }
}

class DocumentModel final : public Model {
 public:
  DocumentModel(Document document, const ImportJob& job)
      : name_(job.name()), document_(std::move(document)), missing_(job.missing()), sources_(job.sources()) {
    unlight_bare_points_and_lines(document_.primitives);
    const NodeStates states = animate(document_, 0);
    std::vector<Placement> moving;
    std::vector<Primitive> kept(document_.primitives.size());
    std::vector<Part> parts;
    const Movers movers = find_movers();
    for (Placement placement : document_.placements) {
      Primitive primitive = document_.primitives[placement.primitive];
      placement.offset = glm::translate(placement.offset, primitive.origin);
      const bool skinned = placement.skin >= 0 && primitive.deformable;
      const bool changes_shape = skinned ? movers.skins[placement.skin] || movers.morphs[placement.node]
                                         : primitive.deformable && movers.morphs[placement.node];
      if (changes_shape || (!skinned && movers.nodes[placement.node])) {
        kept[placement.primitive] = std::move(primitive);
        moving.push_back(placement);
      } else {
        add_part(parts, placement, states);
      }
    }
    if (parts.empty() && moving.empty()) {
      fail_input("{}: it has no geometry to draw; export it again with its meshes", name_);
    }
    document_.placements = std::move(moving);
    document_.primitives = std::move(kept);
    auto still = std::make_shared<Pose>();
    still->parts = bake_parts(std::move(parts));
    if (document_.channels.empty()) {
      add_cameras_and_lights(*still, states);
      document_ = {};
    }
    still_ = std::move(still);
    // Posing once finds faults in the moving parts now, and not in the middle of a batch.
    memory_bytes_ = count_memory(*pose(0));
  }

  std::shared_ptr<const Pose> pose(double seconds) const override {
    if (document_.channels.empty()) return still_;
    const auto [start, end] = clip_span();
    seconds = std::clamp(seconds, start, end);
    if (const std::lock_guard lock(mutex_); latest_ && latest_seconds_ == seconds) return latest_;
    auto posed = std::make_shared<Pose>(*still_);
    const NodeStates states = animate(document_, seconds);
    for (const Placement& placement : document_.placements) add_part(posed->parts, placement, states);
    add_cameras_and_lights(*posed, states);
    const std::lock_guard lock(mutex_);
    latest_seconds_ = seconds;
    return latest_ = posed;
  }

  const std::vector<glm::dvec3>& outline() const override {
    std::call_once(outline_once_, [&] { outline_ = trace_outline(); });
    return outline_;
  }

  const std::vector<std::string>& missing() const override { return missing_; }
  const std::vector<std::filesystem::path>& sources() const override { return sources_; }
  size_t memory_bytes() const override { return memory_bytes_; }

 private:
  /// What the clip changes, by node or by skin.
  struct Movers {
    std::vector<bool> nodes;
    std::vector<bool> morphs;
    std::vector<bool> skins;
  };

  Movers find_movers() const {
    Movers movers{std::vector<bool>(document_.nodes.size()), std::vector<bool>(document_.nodes.size())};
    for (const Channel& channel : document_.channels) {
      (channel.property == Channel::Property::morph_weights ? movers.morphs : movers.nodes)[channel.node] = true;
    }
    for (size_t i = 0; i < document_.nodes.size(); ++i) {
      if (const int parent = document_.nodes[i].parent; parent >= 0 && movers.nodes[parent]) movers.nodes[i] = true;
    }
    for (const Skin& skin : document_.skins) {
      movers.skins.push_back(std::ranges::any_of(skin.joints, [&](int joint) { return movers.nodes[joint]; }));
    }
    return movers;
  }

  void add_part(std::vector<Part>& parts, const Placement& placement, const NodeStates& states) const {
    const Primitive& primitive = document_.primitives[placement.primitive];
    Part part{primitive.mesh, primitive.material, states.world[placement.node] * placement.offset};
    if (primitive.deformable) {
      const DeformedShape shape = deform(document_, placement, states, false);
      part.mesh = build_deformed(*primitive.deformable, shape.vertices);
      part.transform = shape.transform;
    }
    for (int column = 0; column < 4; ++column) {
      if (!is_finite(part.transform[column])) {
        fail_input("{}: a node's transform is NaN or too large; export the model again", name_);
      }
    }
    if (!part.mesh->chunks.empty() && !is_hidden(part.transform)) parts.push_back(std::move(part));
  }

  void add_cameras_and_lights(Pose& posed, const NodeStates& states) const {
    const auto place = [&](auto& placed, const auto& attached) {
      for (const auto& [node, item] : attached) {
        placed.emplace_back(item).transform = without_scale(states.world[node] * item.transform);
      }
    };
    place(posed.cameras, document_.cameras);
    place(posed.lights, document_.lights);
  }

  std::pair<double, double> clip_span() const {
    float start = document_.channels[0].times.front();
    float end = start;
    for (const Channel& channel : document_.channels) {
      start = std::min(start, channel.times.front());
      end = std::max(end, channel.times.back());
    }
    return {start, end};
  }

  /// Even steps through the clip, as many as are cheap, and its keys too where they are few.
  std::vector<double> outline_times() const {
    if (document_.placements.empty()) return {};
    size_t work = document_.nodes.size() + 10 * document_.channels.size();
    for (const Placement& placement : document_.placements) {
      const Primitive& primitive = document_.primitives[placement.primitive];
      work += primitive.mesh ? primitive.mesh->outline.size() : primitive.deformable->rest.positions.size();
    }
    const size_t steps = std::clamp<size_t>(30'000 / work, work > 100'000 ? 8 : 24, 120);
    std::set<double> times;
    for (const Channel& channel : document_.channels) {
      if (times.size() <= steps) times.insert(channel.times.begin(), channel.times.end());
    }
    if (times.size() > steps) times.clear();
    const auto [start, end] = clip_span();
    for (size_t i = 0; i <= steps; ++i) times.insert(std::lerp(start, end, static_cast<double>(i) / steps));
    return {times.begin(), times.end()};
  }

  std::vector<glm::dvec3> trace_outline() const {
    std::vector<glm::dvec3> points;
    const auto add = [&](const std::vector<glm::vec3>& local, const glm::dmat4& transform) {
      if (is_hidden(transform)) return;
      for (const glm::vec3& point : local) {
        if (const glm::dvec3 placed = transform_point(transform, point); is_finite(placed)) points.push_back(placed);
      }
      if (points.size() > 200'000) points = outline_of(points);
    };
    for (const Part& part : still_->parts) add(part.mesh->outline, part.transform);
    for (const double seconds : outline_times()) {
      const NodeStates states = animate(document_, seconds);
      for (const Placement& placement : document_.placements) {
        if (const auto& mesh = document_.primitives[placement.primitive].mesh) {
          add(mesh->outline, states.world[placement.node] * placement.offset);
        } else {
          const DeformedShape shape = deform(document_, placement, states, true);
          add(shape.vertices.positions, shape.transform);
        }
      }
    }
    return outline_of(points);
  }

  size_t count_memory(const Pose& posed) const {
    size_t bytes = posed.parts.size() * sizeof(Part);
    std::unordered_set<const void*> seen;
    for (const Part& part : posed.parts) {
      if (seen.insert(part.mesh.get()).second) bytes += memory_of(*part.mesh);
      for (const TextureUse* use : texture_uses(*part.material)) {
        if (use->image && seen.insert(use->image.get()).second) bytes += use->image->samples.size();
      }
    }
    for (const Primitive& primitive : document_.primitives) {
      if (const Deformable* mesh = primitive.deformable.get()) {
        bytes += mesh->rest.positions.size() * 2 * sizeof(glm::vec3) * (2 + mesh->targets.size()) +
                 mesh->influences.size() * sizeof(Influence);
      }
    }
    for (const Channel& channel : document_.channels) bytes += channel.values.size() * sizeof(float);
    return bytes;
  }

  std::string name_;
  Document document_;  ///< Only what moves.
  std::shared_ptr<const Pose> still_;
  std::vector<std::string> missing_;
  std::vector<std::filesystem::path> sources_;
  size_t memory_bytes_ = 0;
  mutable std::mutex mutex_;
  mutable std::shared_ptr<const Pose> latest_;
  mutable double latest_seconds_ = 0;
  mutable std::once_flag outline_once_;
  mutable std::vector<glm::dvec3> outline_;
};

}  // namespace

std::shared_ptr<const Model> make_model(Document document, const ImportJob& job) {
  if (job.options().up != UpAxis::from_file) document.upright = upright_from(job.options().up);
  return std::make_shared<DocumentModel>(std::move(document), job);
}

}  // namespace tessera
