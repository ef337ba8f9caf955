#pragma once

#include "asset/document.h"
#include "asset/gltf/buffers.h"

namespace tessera::gltf {

/// The file's nodes, renumbered so that parents come first.
struct Hierarchy {
  std::vector<Node> nodes;
  std::vector<Json> json;    ///< By new number.
  std::vector<int> numbers;  ///< The new number of each of the file's nodes.
  std::vector<int> shown;    ///< The new numbers of those in the chosen scene.
};

/// A cycle, and a node with two parents, are bad input.
Hierarchy read_hierarchy(const ImportJob& job, const Json& root);

/// The channels of the chosen clips.
std::vector<Channel> read_channels(ImportJob& job, Buffers& buffers, const Json& root, const Hierarchy& hierarchy);

Skin read_skin(Buffers& buffers, const Json& root, const Json& skin, const Hierarchy& hierarchy);

/// A transform for each copy of the node's mesh.
std::vector<glm::dmat4> read_instances(ImportJob& job, Buffers& buffers, const Json& node);

ModelCamera read_camera(const Json& camera);
ModelLight read_light(const Json& light);

}  // namespace tessera::gltf
