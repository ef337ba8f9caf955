#include "asset/gltf/nodes.h"

#include <algorithm>
#include <glm/trigonometric.hpp>

#include "core/error.h"

namespace tessera::gltf {
namespace {

glm::dquat rotation_of(const glm::dvec4& xyzw) { return {xyzw.w, xyzw.x, xyzw.y, xyzw.z}; }

std::vector<std::string> names_in(const Json& list) {
  std::vector<std::string> names;
  for (const Json& item : list.items()) names.push_back(item["name"].text(""));
  return names;
}

Node read_node(const Json& root, const Json& json, int parent) {
  Node node{.parent = parent,
            .translation = json["translation"].vector(glm::dvec3(0)),
            .rotation = rotation_of(json["rotation"].vector(glm::dvec4(0, 0, 0, 1))),
            .scale = json["scale"].vector(glm::dvec3(1))};
  if (const Json numbers = json["matrix"]) {
    numbers.require_size(16);
    glm::dmat4 matrix(1);
    for (int i = 0; i < 16; ++i) {
      if (i % 4 != 3) matrix[i / 4][i % 4] = numbers.at(i).number();
    }
    node.matrix = matrix;
  }
  if (const Json mesh = json["mesh"]) {
    const Json weights = json["weights"] ? json["weights"] : mesh.entry_of(root["meshes"])["weights"];
    for (const Json& weight : weights.items()) node.morph_weights.push_back(static_cast<float>(weight.number()));
  }
  return node;
}

std::vector<float> read_numbers(ImportJob& job, Buffers& buffers, const Json& reference) {
  const Accessor array = buffers.accessor(reference);
  job.count_array_bytes(array.count * array.width * sizeof(float));
  std::vector<float> numbers;
  numbers.reserve(array.count * array.width);
  for (size_t i = 0; i < array.count; ++i) {
    for (int component = 0; component < array.width; ++component) numbers.push_back(array.number(i, component));
  }
  if (!std::ranges::all_of(numbers, [](float number) { return std::isfinite(number); })) {
    reference.fail("its accessor holds a value that is NaN or infinite");
  }
  return numbers;
}

template <class Choice>
Choice choice_of(const Json& json, const std::string& text, std::initializer_list<std::string_view> names) {
  const auto* const found = std::ranges::find(names, text);
  if (found == names.end()) json.fail(fmt::format("\"{}\" is not one of glTF's choices", excerpt(text)));
  return static_cast<Choice>(found - names.begin());
}

}  // namespace

Hierarchy read_hierarchy(const ImportJob& job, const Json& root) {
  const Json list = root["nodes"];
  std::vector<int> parents(list.size(), -1);
  for (size_t i = 0; i < parents.size(); ++i) {
    for (const Json& child : list.at(i)["children"].items()) {
      int& parent = parents[child.index_in(list)];
      if (parent >= 0) child.fail(fmt::format("node {} has two parents, or is part of a cycle", child.whole()));
      parent = static_cast<int>(i);
    }
  }

  const Json scenes = root["scenes"];
  std::vector<bool> shown(parents.size(), scenes.size() == 0);
  const std::string& wanted = job.options().scene;
  if (scenes.size() > 0 || !wanted.empty()) {
    const size_t scene = !wanted.empty() ? job.choose("scene", wanted, names_in(scenes))
                         : root["scene"] ? root["scene"].index_in(scenes)
                                         : 0;
    for (const Json& node : scenes.at(scene)["nodes"].items()) shown[node.index_in(list)] = true;
  }

  Hierarchy hierarchy{.numbers = std::vector<int>(parents.size(), -1)};
  std::vector<size_t> pending;
  for (size_t i = parents.size(); i-- > 0;) {
    if (parents[i] < 0) pending.push_back(i);
  }
  while (!pending.empty()) {
    const size_t index = pending.back();
    pending.pop_back();
    const Json json = hierarchy.json.emplace_back(list.at(index));
    const int parent = parents[index];
    hierarchy.numbers[index] = static_cast<int>(hierarchy.nodes.size());
    hierarchy.nodes.push_back(read_node(root, json, parent < 0 ? -1 : hierarchy.numbers[parent]));
    shown[index] = shown[index] || (parent >= 0 && shown[parent]);
    if (shown[index]) hierarchy.shown.push_back(hierarchy.numbers[index]);
    for (size_t i = json["children"].size(); i-- > 0;) pending.push_back(json["children"].at(i).whole());
  }
  if (const auto lost = std::ranges::find(hierarchy.numbers, -1); lost != hierarchy.numbers.end()) {
    list.at(lost - hierarchy.numbers.begin()).fail("its ancestors form a cycle");
  }
  return hierarchy;
}

std::vector<Channel> read_channels(ImportJob& job, Buffers& buffers, const Json& root, const Hierarchy& hierarchy) {
  std::vector<Channel> channels;
  for (const size_t number : job.choose_clips(names_in(root["animations"]))) {
    const Json clip = root["animations"].at(number);
    for (const Json& json : clip["channels"].items()) {
      const Json target = json["target"];
      if (!target["node"]) continue;  // It belongs to an extension.
      const Json sampler = json["sampler"].entry_of(clip["samplers"]);
      const Json interpolation = sampler["interpolation"];
      Channel channel{.node = hierarchy.numbers[target["node"].index_in(root["nodes"])],
                      .property = choice_of<Channel::Property>(target["path"], target["path"].text(),
                                                               {"translation", "rotation", "scale", "weights"}),
                      .interpolation = choice_of<Channel::Interpolation>(interpolation, interpolation.text("LINEAR"),
                                                                         {"STEP", "LINEAR", "CUBICSPLINE"}),
                      .times = read_numbers(job, buffers, sampler["input"]),
                      .values = read_numbers(job, buffers, sampler["output"])};
      if (channel.times.empty() || !std::ranges::is_sorted(channel.times)) {
        sampler["input"].fail("it needs key times that rise");
      }
      const size_t rows = channel.times.size() * (channel.interpolation == Channel::Interpolation::cubic ? 3 : 1);
      const size_t width = channel.property == Channel::Property::morph_weights ? channel.values.size() / rows
                           : channel.property == Channel::Property::rotation    ? 4
                                                                                : 3;
      if (channel.values.size() != rows * width) sampler["output"].fail("its values do not match the key times");
      channels.push_back(std::move(channel));
    }
  }
  return channels;
}

Skin read_skin(Buffers& buffers, const Json& root, const Json& skin, const Hierarchy& hierarchy) {
  Skin result;
  for (const Json& joint : skin["joints"].items()) {
    result.joints.push_back(hierarchy.numbers[joint.index_in(root["nodes"])]);
  }
  result.inverse_binds.assign(result.joints.size(), glm::dmat4(1));
  if (const Json reference = skin["inverseBindMatrices"]) {
    const Accessor matrices = buffers.accessor(reference);
    if (matrices.width != 16 || matrices.count < result.joints.size()) reference.fail("it needs a MAT4 for each joint");
    for (size_t joint = 0; joint < result.joints.size(); ++joint) {
      for (int i = 0; i < 16; ++i) result.inverse_binds[joint][i / 4][i % 4] = matrices.number(joint, i);
    }
  }
  return result;
}

std::vector<glm::dmat4> read_instances(ImportJob& job, Buffers& buffers, const Json& node) {
  const Json attributes = node.extension("EXT_mesh_gpu_instancing")["attributes"];
  size_t count = 0;
  const auto read = [&](const char* name, int width) {
    const Json reference = attributes[name];
    if (!reference) return Accessor();
    const NumberArray form = buffers.describe(reference);
    if (form.width != width || (count != 0 && form.count != count)) reference.fail("it has the wrong type or count");
    if (count == 0) job.count_parts(count = form.count);
    return buffers.accessor(reference);
  };
  const Accessor translations = read("TRANSLATION", 3);
  const Accessor rotations = read("ROTATION", 4);
  const Accessor scales = read("SCALE", 3);
  if (count == 0) job.count_parts(count = 1);
  std::vector<glm::dmat4> instances(count);
  for (size_t i = 0; i < count; ++i) {
    instances[i] = compose(translations.empty() ? glm::vec3(0) : translations.vector<3>(i),
                           rotation_of(rotations.empty() ? glm::vec4(0, 0, 0, 1) : rotations.vector<4>(i)),
                           scales.empty() ? glm::vec3(1) : scales.vector<3>(i));
  }
  return instances;
}

ModelCamera read_camera(const Json& camera) {
  ModelCamera result{.name = camera["name"].text(""), .orthographic = camera["type"].text() == "orthographic"};
  const Json lens = camera[result.orthographic ? "orthographic" : "perspective"];
  if (result.orthographic) {
    result.height = 2 * std::abs(lens["ymag"].number());
  } else {
    result.fov = glm::degrees(lens["yfov"].number());
  }
  result.near = lens["znear"].number();
  if (lens["zfar"]) result.far = lens["zfar"].number();
  return result;
}

ModelLight read_light(const Json& light) {
  ModelLight result{
      .type = choice_of<ModelLight::Type>(light["type"], light["type"].text(), {"directional", "spot", "point"}),
      .color = light["color"].vector(glm::dvec3(1)),
      .intensity = light["intensity"].number(1),
      .inner_angle = glm::degrees(light["spot"]["innerConeAngle"].number(0)),
      .outer_angle = glm::degrees(light["spot"]["outerConeAngle"].number(glm::radians(45.0)))};
  if (light["range"].number(0) > 0) result.range = light["range"].number();
  return result;
}

}  // namespace tessera::gltf
