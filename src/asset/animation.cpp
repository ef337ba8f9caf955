#include "asset/animation.h"

#include <algorithm>
#include <glm/ext/matrix_transform.hpp>
#include <glm/gtc/quaternion.hpp>
#include <glm/mat4x3.hpp>

#include "asset/packing.h"

namespace tessera {
namespace {

glm::dquat rotation_of(const std::vector<double>& xyzw) {
  return glm::normalize(glm::dquat(xyzw[3], xyzw[0], xyzw[1], xyzw[2]));
}

/// The channel's value, interpolated as in appendix C of the glTF 2.0 specification.
std::vector<double> sample(const Channel& channel, double seconds) {
  const bool cubic = channel.interpolation == Channel::Interpolation::cubic;
  const size_t rows = cubic ? 3 : 1;
  const size_t width = channel.values.size() / channel.times.size() / rows;
  const auto row = [&](size_t key, size_t part) {
    const float* first = channel.values.data() + (key * rows + part) * width;
    return std::vector<double>(first, first + width);
  };
  // Times are stored as floats: 0.1 s must count as having reached the key at 0.1f, which is a little later.
  const size_t next = std::ranges::upper_bound(channel.times, static_cast<float>(seconds)) - channel.times.begin();
  std::vector<double> value = row(std::max<size_t>(next, 1) - 1, rows / 2);
  if (next == 0 || next == channel.times.size() || channel.interpolation == Channel::Interpolation::step) return value;

  const double span = static_cast<double>(channel.times[next]) - channel.times[next - 1];
  const double t = std::max(0.0, (seconds - channel.times[next - 1]) / span);
  const std::vector<double> end = row(next, rows / 2);
  if (cubic) {
    const std::vector<double> leaving = row(next - 1, 2);
    const std::vector<double> arriving = row(next, 0);
    for (size_t i = 0; i < width; ++i) {
      value[i] +=
          t * t * (3 - 2 * t) * (end[i] - value[i]) + span * t * (1 - t) * ((1 - t) * leaving[i] - t * arriving[i]);
    }
  } else if (channel.property == Channel::Property::rotation) {
    const glm::dquat turned = glm::slerp(rotation_of(value), rotation_of(end), t);
    value = {turned.x, turned.y, turned.z, turned.w};
  } else {
    for (size_t i = 0; i < width; ++i) value[i] += t * (end[i] - value[i]);
  }
  return value;
}

void morph(MorphTarget& shape, const std::vector<MorphTarget>& targets, const std::vector<float>& weights) {
  for (size_t target = 0; target < std::min(targets.size(), weights.size()); ++target) {
    if (weights[target] == 0) continue;
    for (const auto list : {&MorphTarget::positions, &MorphTarget::normals, &MorphTarget::tangents}) {
      const std::vector<glm::vec3>& offsets = targets[target].*list;
      std::vector<glm::vec3>& values = shape.*list;
      for (size_t i = 0; i < std::min(offsets.size(), values.size()); ++i) values[i] += weights[target] * offsets[i];
    }
  }
}

void apply_skin(DeformedShape& shape, const Deformable& mesh, const Skin& skin, const NodeStates& states) {
  // The vertices are kept near a joint, so that floats hold them well however far the skeleton is from the origin.
  const uint32_t first = mesh.influences[0].joint;
  const glm::dmat4& first_joint = states.world[skin.joints[first]];
  // A skeleton's mirroring stays in the transform, which then swaps the front faces as it does for any node.
  const double side = glm::determinant(glm::dmat3(first_joint * skin.inverse_binds[first])) < 0 ? -1 : 1;
  const glm::dmat4 from_origin = glm::scale(glm::translate(glm::dmat4(1), glm::dvec3(first_joint[3])), {side, 1, 1});
  const glm::dmat4 to_origin = glm::inverse(from_origin);
  std::vector<glm::mat4x3> joints(skin.joints.size());
  for (size_t i = 0; i < joints.size(); ++i) {
    joints[i] = glm::mat4x3(to_origin * states.world[skin.joints[i]] * skin.inverse_binds[i]);
  }
  const glm::mat4x3 unweighted(to_origin * shape.transform);
  shape.transform = from_origin;

  MorphTarget& vertices = shape.vertices;
  auto influence = mesh.influences.begin();
  for (size_t i = 0; i < vertices.positions.size(); ++i) {
    glm::mat4x3 blend(0);
    float total = 0;
    for (; influence != mesh.influences.end() && influence->vertex == i; ++influence) {
      blend += joints[influence->joint] * influence->weight;
      total += influence->weight;
    }
    blend = total > 0 ? blend * (1 / total) : unweighted;
    vertices.positions[i] = blend * glm::vec4(vertices.positions[i], 1);
    if (!vertices.normals.empty()) vertices.normals[i] = normal_matrix(glm::mat3(blend)) * vertices.normals[i];
    if (!vertices.tangents.empty()) vertices.tangents[i] = glm::mat3(blend) * vertices.tangents[i];
  }
}

}  // namespace

NodeStates animate(const Document& document, double seconds) {
  std::vector<Node> nodes = document.nodes;
  for (const Channel& channel : document.channels) {
    Node& node = nodes[channel.node];
    const std::vector<double> value = sample(channel, seconds);
    switch (channel.property) {
      case Channel::Property::translation: node.translation = {value[0], value[1], value[2]}; break;
      case Channel::Property::rotation: node.rotation = rotation_of(value); break;
      case Channel::Property::scale: node.scale = {value[0], value[1], value[2]}; break;
      case Channel::Property::morph_weights: node.morph_weights.assign(value.begin(), value.end()); continue;
    }
    node.matrix.reset();
  }
  NodeStates states;
  for (Node& node : nodes) {
    const glm::dmat4 local = node.matrix ? *node.matrix : compose(node.translation, node.rotation, node.scale);
    states.world.push_back((node.parent < 0 ? document.upright : states.world[node.parent]) * local);
    states.morph_weights.push_back(std::move(node.morph_weights));
  }
  return states;
}

DeformedShape deform(const Document& document, const Placement& placement, const NodeStates& states,
                     bool positions_only) {
  const Deformable& mesh = *document.primitives[placement.primitive].deformable;
  DeformedShape shape{.vertices = {.positions = mesh.rest.positions},
                      .transform = states.world[placement.node] * placement.offset};
  if (!positions_only) {
    shape.vertices.normals = mesh.rest.normals;
    for (const glm::vec4& tangent : mesh.rest.tangents) shape.vertices.tangents.emplace_back(tangent);
  }
  morph(shape.vertices, mesh.targets, states.morph_weights[placement.node]);
  if (placement.skin >= 0 && !mesh.influences.empty()) apply_skin(shape, mesh, document.skins[placement.skin], states);
  return shape;
}

}  // namespace tessera
