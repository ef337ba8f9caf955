#include <algorithm>
#include <glm/gtc/type_ptr.hpp>
#include <span>

#include "asset/assimp/convert.h"
#include "core/error.h"
#include "core/files.h"

namespace tessera::assimp {
namespace {

glm::dmat4 matrix_of(const aiMatrix4x4& matrix) { return glm::transpose(glm::make_mat4(&matrix.a1)); }

/// The rotation to tessera's axes from those in an FBX file's settings, which assimp only passes on.
glm::dmat4 fbx_upright(const aiScene& scene) {
  const auto axis = [&](const std::string& name, int32_t number) {
    int32_t sign = 1;
    if (scene.mMetaData != nullptr) {
      scene.mMetaData->Get(name, number);
      scene.mMetaData->Get(name + "Sign", sign);
    }
    glm::dvec3 direction(0);
    direction[std::clamp(number, 0, 2)] = sign < 0 ? -1 : 1;
    return direction;
  };
  const glm::dvec3 up = axis("UpAxis", 1);
  glm::dvec3 front = axis("FrontAxis", 2);
  if (glm::dot(up, front) != 0) front = up.z == 0 ? glm::dvec3(0, 0, 1) : glm::dvec3(0, -1, 0);
  return {glm::transpose(glm::dmat3(glm::cross(up, front), up, front))};
}

class SceneConverter {
 public:
  SceneConverter(ImportJob& job, const aiScene& scene) : job_(job), scene_(scene), document_(data_.document) {}

  SceneData convert() && {
    list_nodes();
    set_upright();
    data_.images.resize(scene_.mNumTextures);
    for (const aiMaterial* material : std::span(scene_.mMaterials, scene_.mNumMaterials)) {
      data_.materials.push_back(convert_material(scene_, *material, data_.images));
    }
    for (int node = 0; node < std::ssize(sources_); ++node) {
      for (const unsigned mesh : std::span(sources_[node]->mMeshes, sources_[node]->mNumMeshes)) place_mesh(node, mesh);
    }
    std::vector<std::string> names(scene_.mNumAnimations);
    for (size_t i = 0; i < names.size(); ++i) names[i] = scene_.mAnimations[i]->mName.C_Str();
    for (const size_t clip : job_.choose_clips(names)) add_clip(*scene_.mAnimations[clip]);
    return std::move(data_);
  }

 private:
  void list_nodes() {
    if (scene_.mRootNode == nullptr) return;
    sources_.push_back(scene_.mRootNode);
    document_.nodes.emplace_back();
    for (int number = 0; number < std::ssize(sources_); ++number) {
      const aiNode& source = *sources_[number];
      job_.count_parts(1);
      named_.emplace(source.mName.C_Str(), number);
      aiVector3D scale;
      aiQuaternion rotation;
      aiVector3D translation;
      source.mTransformation.Decompose(scale, rotation, translation);
      Node& node = document_.nodes[number];
      node.translation = {translation.x, translation.y, translation.z};
      node.rotation = {rotation.w, rotation.x, rotation.y, rotation.z};
      node.scale = {scale.x, scale.y, scale.z};
      node.matrix = matrix_of(source.mTransformation);
      for (const aiNode* child : std::span(source.mChildren, source.mNumChildren)) {
        sources_.push_back(child);
        document_.nodes.push_back({.parent = number});
      }
    }
  }

  void set_upright() {
    const auto is_one_of = [extension = extension_of(job_.path())](std::initializer_list<std::string_view> list) {
      return std::ranges::count(list, extension) != 0;
    };
    if (is_one_of({".fbx"})) document_.upright = fbx_upright(scene_);
    if (is_one_of({".amf", ".blend", ".cob", ".hmp", ".ogex", ".q3o", ".smd"}))
      document_.upright = upright_from(UpAxis::z);
    // assimp turns these upright itself. A chosen axis is one of the file's, so that turn is undone.
    if (job_.options().up != UpAxis::from_file && !sources_.empty() &&
        is_one_of({".3ds", ".ase", ".dxf", ".ifc", ".iqm", ".md2", ".md3", ".md5mesh"})) {
      document_.nodes[0].matrix = glm::transpose(upright_from(UpAxis::z)) * matrix_of(sources_[0]->mTransformation);
    }
  }

  void place_mesh(int node, unsigned number) {
    if (number >= scene_.mNumMeshes || scene_.mMeshes[number]->mMaterialIndex >= scene_.mNumMaterials) {
      fail_input("{}: it refers to a mesh or material that it does not have; export the model again", job_.name());
    }
    const aiMesh& mesh = *scene_.mMeshes[number];
    const auto [entries, is_new] = entries_.try_emplace(number);
    for (MeshEntry& entry : is_new ? convert_mesh(job_, mesh) : std::vector<MeshEntry>()) {
      entries->second.push_back(static_cast<int>(data_.meshes.size()));
      data_.meshes.push_back(std::move(entry));
    }
    const int skin = mesh.mNumBones > 0 ? add_skin(node, mesh) : -1;
    for (const int entry : entries->second) {
      job_.count_parts(1);
      if (skin >= 0 || mesh.mNumAnimMeshes > 0) job_.count_array_bytes(posed_bytes(data_.meshes[entry].shape));
      document_.placements.push_back({node, entry, skin});
    }
  }

  int add_skin(int node, const aiMesh& mesh) {
    Skin& skin = document_.skins.emplace_back();
    for (const aiBone* bone : std::span(mesh.mBones, mesh.mNumBones)) {
      // A bone that has no node leaves its vertices where they are.
      const int joint = node_named(bone->mName.C_Str());
      skin.joints.push_back(joint < 0 ? node : joint);
      skin.inverse_binds.push_back(joint < 0 ? glm::dmat4(1) : matrix_of(bone->mOffsetMatrix));
    }
    return static_cast<int>(document_.skins.size() - 1);
  }

  int node_named(const std::string& name) const {
    const auto found = named_.find(name);
    return found == named_.end() ? -1 : found->second;
  }

  template <class Key, class Append>
  void add_channel(int node, Channel::Property property, std::span<Key> keys, const Append& append) {
    if (node < 0 || keys.empty()) return;
    Channel& channel = document_.channels.emplace_back(Channel{.node = node, .property = property});
    for (const Key& key : keys) {
      const auto seconds = static_cast<float>(key.mTime / ticks_per_second_);
      if (!std::isfinite(seconds)) fail_input("{}: a key's time is NaN; export the model again", job_.name());
      channel.times.push_back(channel.times.empty() ? seconds : std::max(seconds, channel.times.back()));
      append(key, channel.values);
    }
  }

  void add_clip(const aiAnimation& clip) {
    constexpr double usual_rate = 25;
    ticks_per_second_ = clip.mTicksPerSecond > 0 ? clip.mTicksPerSecond : usual_rate;
    const auto append_vector = [](const aiVectorKey& key, std::vector<float>& values) {
      values.insert(values.end(), {key.mValue.x, key.mValue.y, key.mValue.z});
    };
    for (const aiNodeAnim* track : std::span(clip.mChannels, clip.mNumChannels)) {
      const int node = node_named(track->mNodeName.C_Str());
      add_channel(node, Channel::Property::translation, std::span(track->mPositionKeys, track->mNumPositionKeys),
                  append_vector);
      add_channel(node, Channel::Property::scale, std::span(track->mScalingKeys, track->mNumScalingKeys),
                  append_vector);
      add_channel(node, Channel::Property::rotation, std::span(track->mRotationKeys, track->mNumRotationKeys),
                  [](const aiQuatKey& key, std::vector<float>& values) {
                    values.insert(values.end(), {key.mValue.x, key.mValue.y, key.mValue.z, key.mValue.w});
                  });
    }
    for (const aiMeshMorphAnim* track : std::span(clip.mMorphMeshChannels, clip.mNumMorphMeshChannels)) {
      // In FBX, the node's name is followed by "*" and a mesh's number.
      const std::string name = track->mName.C_Str();
      const int node = std::max(node_named(name), node_named(name.substr(0, name.rfind('*'))));
      if (node >= 0) add_morph_channel(node, *track);
    }
  }

  void add_morph_channel(int node, const aiMeshMorphAnim& track) {
    size_t width = 0;
    for (const unsigned mesh : std::span(sources_[node]->mMeshes, sources_[node]->mNumMeshes)) {
      width = std::max<size_t>(width, scene_.mMeshes[mesh]->mNumAnimMeshes);
    }
    // A key need not give every weight, so each is interpolated between the keys that do give it.
    std::vector<std::map<double, double>> curves(width);
    const std::span keys(track.mKeys, track.mNumKeys);
    for (const aiMeshMorphKey& key : keys) {
      for (unsigned i = 0; i < key.mNumValuesAndWeights; ++i) {
        if (key.mValues[i] < width) curves[key.mValues[i]][key.mTime] = key.mWeights[i];
      }
    }
    add_channel(node, Channel::Property::morph_weights, keys,
                [&](const aiMeshMorphKey& key, std::vector<float>& values) {
                  for (const auto& curve : curves) values.push_back(static_cast<float>(value_at(curve, key.mTime)));
                });
  }

  static double value_at(const std::map<double, double>& curve, double time) {
    if (curve.empty()) return 0;
    const auto after = curve.lower_bound(time);
    if (after == curve.begin()) return after->second;
    const auto before = std::prev(after);
    if (after == curve.end()) return before->second;
    return std::lerp(before->second, after->second, (time - before->first) / (after->first - before->first));
  }

  ImportJob& job_;
  const aiScene& scene_;
  SceneData data_;
  Document& document_;
  std::vector<const aiNode*> sources_;
  std::map<std::string, int> named_;
  std::map<unsigned, std::vector<int>> entries_;
  double ticks_per_second_ = 1;
};

}  // namespace

SceneData convert_scene(ImportJob& job, const aiScene& scene) { return SceneConverter(job, scene).convert(); }

}  // namespace tessera::assimp
