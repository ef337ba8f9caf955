#include "model_probes.h"

namespace tessera::probes {
namespace {

/// Builds a GLB file whose accessor 0 is a triangle's positions.
class Glb {
 public:
  Glb() { add<float>("VEC3", 3, {0, 0, 0, 1, 0, 0, 0, 1, 0}); }

  /// Adds an accessor with a buffer view of the same number.
  template <class Number>
  Glb& add(const char* type, int count, std::initializer_list<Number> numbers, const std::string& more = "") {
    const int component = std::is_same_v<Number, float> ? 5126 : 5118 + 2 * sizeof(Number) + std::is_unsigned_v<Number>;
    const char* comma = count_ == 0 ? "" : ",";
    views_ += fmt::format(R"({}{{"buffer":0,"byteOffset":{},"byteLength":{}}})", comma, binary_.size(),
                          numbers.size() * sizeof(Number));
    accessors_ += fmt::format(R"({}{{"bufferView":{},"type":"{}","count":{},"componentType":{}{}}})", comma, count_++,
                              type, count, component, more);
    binary_ += bytes_of(numbers);
    binary_.resize((binary_.size() + 3) / 4 * 4);
    return *this;
  }

  std::string with(const std::string& primitive = R"("attributes":{"POSITION":0})",
                   const std::string& rest = R"("nodes":[{"mesh":0}])") const {
    const std::string json = fmt::format(
        R"({{"asset":{{"version":"2.0"}},"buffers":[{{"byteLength":{}}}],"bufferViews":[{}],"accessors":[{}],"meshes":[{{"primitives":[{{{}}}]}}],{}}})",
        binary_.size(), views_, accessors_, primitive, rest);
    const auto size = [](size_t bytes) { return bytes_of({static_cast<uint32_t>(bytes)}); };
    return "glTF" + size(2) + size(28 + json.size() + binary_.size()) + size(json.size()) + "JSON" + json +
           size(binary_.size()) + std::string("BIN\0", 4) + binary_;
  }

  std::string with_nodes(const std::string& rest) const { return with(R"("attributes":{"POSITION":0})", rest); }

 private:
  int count_ = 0;
  std::string views_;
  std::string accessors_;
  std::string binary_;
};

std::vector<Corner> corners_in(const std::string& bytes, double seconds = 0, const ImportOptions& options = {}) {
  return corners_of(*import("a.glb", bytes, options), seconds);
}

/// A clip that animates node `node`, with times in accessor `input` and values in the next.
std::string clip(const std::string& path, const std::string& interpolation, int input = 1, int node = 0) {
  return fmt::format(
      R"({{"name":"{0}","channels":[{{"sampler":0,"target":{{"node":{4},"path":"{0}"}}}}],"samplers":[{{"input":{2},"output":{3},"interpolation":"{1}"}}]}})",
      path, interpolation, input, input + 1, node);
}

std::string animated(const Glb& glb, const std::string& clips) {
  return glb.with_nodes(R"("nodes":[{"mesh":0}],"animations":[)" + clips + "]");
}

std::string skinned() {
  return Glb()
      .add<uint8_t>("VEC4", 3, {0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0})
      .add<float>("VEC4", 3, {1, 0, 0, 0, 1, 0, 0, 0, 0.5F, 0.5F, 0, 0})
      .add<float>("SCALAR", 2, {0, 1})
      .add<float>("VEC3", 2, {1, 1, 1, 100, 100, 100})
      .with(R"("attributes":{"POSITION":0,"JOINTS_0":1,"WEIGHTS_0":2})",
            R"("nodes":[{"mesh":0,"skin":0,"translation":[7,7,7]},{},{}],"skins":[{"joints":[1,2]}],"animations":[)" +
                clip("scale", "LINEAR", 3, 2) + "]");
}

TEST(Gltf, StripsFansAndLoopsKeepTheirWinding) {
  const Glb glb = Glb().add<float>("VEC3", 5, {0, 0, 0, 1, 0, 0, 2, 0, 0, 3, 0, 0, 4, 0, 0});
  const auto order = [&](int mode) {
    std::string digits;
    for (const Corner& corner : corners_in(glb.with(fmt::format(R"("attributes":{{"POSITION":1}},"mode":{})", mode))))
      digits += fmt::format("{}", corner.position.x);
    return digits;
  };
  EXPECT_EQ(order(0), "01234");
  EXPECT_EQ(order(2), "0112233440");
  EXPECT_EQ(order(3), "01122334");
  EXPECT_EQ(order(5), "012132234");
  EXPECT_EQ(order(6), "120230340");
}

TEST(Gltf, PrimitivesThatDifferOnlyInMaterialShareAMesh) {
  const std::string file =
      Glb()
          .add<uint8_t>("SCALAR", 3, {0, 2, 1})
          .with(
              R"("attributes":{"POSITION":0},"material":0},{"attributes":{"POSITION":0},"material":1},
         {"attributes":{"POSITION":0},"indices":1,"material":1)",
              R"("nodes":[{"mesh":0}],"materials":[{"emissiveFactor":[1,0,0]},{"emissiveFactor":[0,1,0]}])");
  const std::vector<Part> parts = import("a.glb", file)->pose(0)->parts;
  ASSERT_EQ(parts.size(), 3);
  EXPECT_EQ(parts[0].mesh, parts[1].mesh);
  EXPECT_NE(parts[1].mesh, parts[2].mesh);
  EXPECT_EQ(parts[0].material->emissive, glm::vec3(1, 0, 0));
  EXPECT_EQ(parts[1].material->emissive, glm::vec3(0, 1, 0));
}

TEST(Gltf, QuantisedAttributesAndLinearColours) {
  const std::string normalized = R"(,"normalized":true)";
  const Corner corner =
      corners_in(Glb()
                     .add<int16_t>("VEC3", 1, {-300, 2, 1})
                     .add<int8_t>("VEC3", 1, {0, -128, 0}, normalized)
                     .add<uint16_t>("VEC2", 1, {65535, 13107}, normalized)
                     .add<float>("VEC3", 1, {1, 0.5F, 0})
                     .with(R"("attributes":{"POSITION":1,"NORMAL":2,"TEXCOORD_0":3,"COLOR_0":4},"mode":0)"))
          .at(0);
  EXPECT_EQ(corner.position, glm::dvec3(-300, 2, 1));
  EXPECT_TRUE(is_near(corner.normal, {0, -1, 0}));
  EXPECT_TRUE(is_near({corner.uv, 0}, {1, 0.2, 0}));
  EXPECT_EQ(corner.color, glm::u8vec4(255, 188, 0, 255));
}

TEST(Gltf, SparseValuesReplaceThoseOfTheView) {
  const auto with_index = [](uint8_t index) {
    return Glb()
        .add<uint8_t>("SCALAR", 1, {index})
        .add<float>("VEC3", 1, {5, 6, 7})
        .add<float>(
            "VEC3", 2, {0, 0, 0, 1, 1, 1},
            R"(,"sparse":{"count":1,"indices":{"bufferView":1,"componentType":5121},"values":{"bufferView":2}})")
        .with(R"("attributes":{"POSITION":3},"mode":1)");
  };
  EXPECT_EQ(positions_of(corners_in(with_index(1))), (std::vector<glm::dvec3>{{0, 0, 0}, {5, 6, 7}}));
  EXPECT_TRUE(is_refused("a.glb", with_index(2), "accessors.3.sparse: an index is out of range"));
}

TEST(Gltf, InterpolatesAndHoldsStillOutsideTheClip) {
  const Glb times = Glb().add<float>("SCALAR", 2, {0.1F, 2.1F});
  const Glb keys = Glb(times).add<float>("VEC3", 2, {4, 0, 0, 8, 0, 0});
  const auto x = [](const std::string& bytes, double seconds) { return corners_in(bytes, seconds)[0].position.x; };
  const std::string linear = animated(keys, clip("translation", "LINEAR"));
  EXPECT_NEAR(x(linear, 0.6), 5, 1e-6);
  EXPECT_EQ(x(linear, -3), 4);
  EXPECT_EQ(x(linear, 9), 8);
  EXPECT_EQ(x(animated(keys, clip("translation", "STEP")), 2), 4);
  EXPECT_EQ(x(animated(keys, clip("translation", "STEP")), 2.1), 8);
  // Halfway, a Hermite curve is the mean of its ends plus an eighth of the span times the difference of their slopes.
  const Glb curve = Glb(times).add<float>("VEC3", 6, {9, 0, 0, 4, 0, 0, 3, 0, 0, 1, 0, 0, 8, 0, 0, 9, 0, 0});
  EXPECT_NEAR(x(animated(curve, clip("translation", "CUBICSPLINE")), 1.1), 6.5, 1e-6);
  // The second key is a quarter turn about Z, written with the sign that points the long way round.
  const Glb turn = Glb(times).add<float>("VEC4", 2, {0, 0, 0, 1, 0, 0, -0.70710678F, -0.70710678F});
  EXPECT_TRUE(is_near(corners_in(animated(turn, clip("rotation", "LINEAR")), 0.1 + 2.0 / 3)[1].position,
                      {std::sqrt(0.75), 0.5, 0}));
}

TEST(Gltf, ChoosesClipsAndScenes) {
  const std::string clips = animated(Glb().add<float>("SCALAR", 1, {0}).add<float>("VEC3", 1, {3, 3, 3}),
                                     clip("translation", "STEP") + "," + clip("scale", "STEP"));
  for (const auto& [name, x] : {std::pair("", 4), {"scale", 3}, {"1", 3}, {"all", 6}, {"none", 1}}) {
    EXPECT_EQ(corners_in(clips, 0, {.clip = name})[1].position.x, x) << name;
  }
  EXPECT_TRUE(is_refused("a.glb", clips, R"(0 "translation", 1 "scale")", {.clip = "walk"}));

  const std::string scenes = Glb().with_nodes(
      R"("nodes":[{"mesh":0},{"mesh":0,"translation":[5,0,0]}],"scene":1,"scenes":[{"name":"near","nodes":[0]},{"nodes":[1]}])");
  EXPECT_EQ(corners_in(scenes).size(), 3);
  EXPECT_EQ(corners_in(scenes)[0].position.x, 5);
  EXPECT_EQ(corners_in(scenes, 0, {.scene = "near"})[0].position.x, 0);
}

TEST(Gltf, JointsAlonePlaceASkinnedMeshAndTheOutlineFollows) {
  EXPECT_EQ(positions_of(corners_in(skinned(), 1)), (std::vector<glm::dvec3>{{0, 0, 0}, {100, 0, 0}, {0, 50.5, 0}}));
  const auto model = import("a.glb", skinned());
  Bounds box;
  for (const glm::dvec3& point : model->outline()) box.add(point);
  EXPECT_TRUE(is_near(box.high, {100, 50.5, 0}));
}

TEST(Gltf, MorphsByDefaultAndAnimatedWeights) {
  const Glb glb = Glb()
                      .add<float>("VEC3", 3, {0, 0, 8, 0, 0, 0, 0, 0, 0})
                      .add<float>("SCALAR", 2, {0, 1})
                      .add<float>("SCALAR", 2, {0, 1});
  const std::string bytes =
      glb.with(R"("attributes":{"POSITION":0},"targets":[{"POSITION":1}])",
               R"("nodes":[{"mesh":0,"weights":[0.5]}],"animations":[)" + clip("weights", "LINEAR", 2) + "]");
  EXPECT_EQ(corners_in(bytes, 0.25)[0].position.z, 2);
  EXPECT_EQ(corners_in(bytes, 0.25, {.clip = "none"})[0].position.z, 4);
}

TEST(Gltf, InstancesApplyInsideTheirNode) {
  const std::vector<Corner> corners = corners_in(
      Glb()
          .add<float>("VEC3", 2, {1, 0, 0, 0, 0, 3})
          .with_nodes(
              R"("nodes":[{"mesh":0,"scale":[2,2,2],"extensions":{"EXT_mesh_gpu_instancing":{"attributes":{"TRANSLATION":1}}}}])"));
  EXPECT_EQ(corners.at(0).position, glm::dvec3(2, 0, 0));
  EXPECT_EQ(corners.at(3).position, glm::dvec3(0, 0, 6));
}

TEST(Gltf, CamerasAndLightsLoseTheirNodesScale) {
  const auto pose = import("a.glb", Glb().with_nodes(R"("nodes":[{"mesh":0,"scale":[3,3,3],"children":[1]},
      {"name":"eye","camera":0,"translation":[0,0,2],"extensions":{"KHR_lights_punctual":{"light":0}}}],
      "cameras":[{"type":"perspective","perspective":{"yfov":0.5235987756,"znear":0.1,"aspectRatio":2}}],
      "extensions":{"KHR_lights_punctual":{"lights":[{"type":"spot","intensity":9,"spot":{"outerConeAngle":0.5235987756}}]}})"))
                        ->pose(0);
  EXPECT_EQ(pose->cameras.at(0).name, "eye");
  EXPECT_NEAR(pose->cameras[0].fov, 30, 1e-6);
  EXPECT_EQ(transform_point(pose->cameras[0].transform, {0, 0, -1}), glm::dvec3(0, 0, 5));
  EXPECT_EQ(pose->lights.at(0).type, ModelLight::Type::spot);
  EXPECT_NEAR(pose->lights[0].outer_angle, 30, 1e-6);
}

TEST(Gltf, SpecularGlossinessBecomesMetalOrDielectric) {
  const auto material = [](const std::string& factors) {
    return *import("a.glb",
                   Glb().with(
                       R"("attributes":{"POSITION":0},"material":0)",
                       R"("nodes":[{"mesh":0}],"materials":[{"extensions":{"KHR_materials_pbrSpecularGlossiness":{)" +
                           factors + "}}}]"))
                ->pose(0)
                ->parts.at(0)
                .material;
  };
  const SurfaceMaterial gold =
      material(R"("diffuseFactor":[0,0,0,1],"specularFactor":[1,0.8,0.3],"glossinessFactor":0.75)");
  EXPECT_TRUE(is_near(glm::vec3(gold.base_color), {1, 0.8, 0.3}));
  EXPECT_NEAR(gold.metallic, 1, 1e-4);
  EXPECT_EQ(gold.roughness, 0.25F);
  const SurfaceMaterial paint = material(R"("diffuseFactor":[0.5,0.1,0.1,1],"specularFactor":[0.04,0.04,0.04])");
  EXPECT_TRUE(is_near(glm::vec3(paint.base_color), {0.5, 0.1, 0.1}));
  EXPECT_NEAR(paint.metallic, 0, 1e-4);
}

TEST(Gltf, FaultsAreNamed) {
  const auto refuses = [](const std::string& bytes, std::string_view words) {
    return is_refused("a.glb", bytes, words);
  };
  EXPECT_TRUE(
      refuses(Glb().with_nodes(R"("extensionsRequired":["KHR_mesh_quantization","ACME_fur"])"), "requires ACME_fur,"));
  EXPECT_TRUE(refuses(Glb().with_nodes(R"("nodes":[{"mesh":0,"children":[1]},{"children":[0]}])"), "cycle"));
  EXPECT_TRUE(refuses(Glb().with_nodes(R"("nodes":[{"mesh":3}])"), "nodes.0.mesh: 3 is out of range"));
  EXPECT_TRUE(refuses(Glb().with_nodes(R"("nodes":[{"mesh":0,"scale":[1,1]}])"), "nodes.0.scale"));
  EXPECT_TRUE(refuses(Glb().with_nodes(R"("nodes":[{}])"), "no geometry"));
  EXPECT_TRUE(refuses(Glb().add<uint8_t>("SCALAR", 3, {0, 1, 3}).with(R"("attributes":{"POSITION":0},"indices":1)"),
                      "index 3 is out of range"));
  const std::string second = R"("attributes":{"POSITION":1},"mode":0)";
  EXPECT_TRUE(refuses(Glb().add<float>("VEC3", 1, {0, NAN, 0}).with(second), "NaN"));
  EXPECT_TRUE(refuses(Glb().add<float>("VEC3", 2, {0, 0, 0}).with(second), "past the end"));
  EXPECT_TRUE(refuses(Glb().add<float>("VEC3", 2'000'000'000, {0, 0, 0}).with(second), "limit"));
}

TEST(Gltf, TruncationIsRefusedAndDamageNeverCrashes) {
  const std::string bytes = skinned();
  for (size_t size = 4; size < bytes.size(); ++size)
    EXPECT_TRUE(is_refused("a.glb", bytes.substr(0, size), "cut short"));
  survives_damage("a.glb", bytes);
}

}  // namespace
}  // namespace tessera::probes
