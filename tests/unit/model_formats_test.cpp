#include <numbers>

#include "model_probes.h"

namespace tessera::probes {
namespace {

const std::vector<glm::dvec3> triangle{{0, 0, 0}, {2, 0, 0}, {0, 3, 0}};
const std::string obj = "v 0 0 0\nv 2 0 0\nv 0 3 0\nf 1 2 3\n";
const std::string off = "OFF\n3 1 0\n0 0 0\n2 0 0\n0 3 0\n3 0 1 2\n";
const std::string text_stl =
    "solid vertex\nfacet normal 0 0 0\nouter loop\nvertex 0 0 0\nvertex 2 0 0\nvertex 0 3 "
    "0\nendloop\nendfacet\nendsolid vertex\n";

std::string binary_stl(std::string comment, uint32_t count = 1, uint16_t spare = 0) {
  comment.resize(80, ' ');
  return comment + bytes_of({count}) + bytes_of<float>({0, 0, 0, 0, 0, 0, 2, 0, 0, 0, 3, 0}) + bytes_of({spare});
}

std::string ply_header(const std::string& format) {
  return "ply\nformat " + format +
         " 1.0\nelement vertex 3\nproperty uchar red\nproperty uchar green\nproperty uchar blue\n"
         "property short x\nproperty short y\nproperty short z\nelement face 1\nproperty list uchar uchar "
         "vertex_indices\nend_header\n";
}

const std::string text_ply = ply_header("ascii") + "10 20 30 0 0 0\n10 20 30 2 0 0\n10 20 30 0 3 0\n3 0 1 2\n";

/// Its first data byte is a line feed.
std::string binary_ply(bool big_endian) {
  std::string bytes = ply_header(big_endian ? "binary_big_endian" : "binary_little_endian");
  for (const glm::dvec3& corner : triangle) {
    const glm::i16vec3 numbers(corner * (big_endian ? 256.0 : 1.0));
    bytes += "\x0A\x14\x1E" + bytes_of({numbers.x, numbers.y, numbers.z});
  }
  return bytes + bytes_of<char>({3, 0, 1, 2});
}

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  for (size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
    text.replace(at, from.size(), to);
  return text;
}

void expect_triangle(const std::string& name, const std::string& bytes) {
  const std::vector<Corner> corners = corners_of(*import(name, bytes));
  EXPECT_EQ(positions_of(corners), triangle) << name;
  for (const Corner& corner : corners) EXPECT_TRUE(is_near(corner.normal, {0, 0, 1})) << name;
}

const std::vector<std::pair<std::string, std::string>> text_files{
    {"a.OBJ", obj}, {"a.Stl", text_stl}, {"a.ply", text_ply}, {"a.off", off}};

TEST(ModelFormats, TextGivesOneResultHoweverItIsSaved) {
  for (const auto& [name, text] : text_files) {
    std::string wide = "\xFF\xFE";
    for (const char letter : text) wide += {letter, '\0'};
    for (const std::string& saved : {text, "\xEF\xBB\xBF" + replaced(text, "\n", "\r\n"), replaced(text, "\n", "\r"),
                                     replaced(text, " ", " \t "), text.substr(0, text.size() - 1), wide}) {
      expect_triangle(name, saved);
    }
  }
}

TEST(ModelFormats, BinaryFilesThatLookLikeSomethingElse) {
  expect_triangle("a.stl", binary_stl("solid made by a CAD program"));
  expect_triangle("a.stl", binary_stl("count not filled in", 0));
  expect_triangle("a.ply", binary_ply(false));
  expect_triangle("a.ply", binary_ply(true));
  EXPECT_EQ(corners_of(*import("a.ply", binary_ply(true)))[0].color, glm::u8vec4(10, 20, 30, 255));
}

TEST(ModelFormats, EveryTruncationIsRefused) {
  for (const auto& [name, bytes] :
       std::vector<std::pair<std::string, std::string>>{{"a.stl", binary_stl("solid")},
                                                        {"a.stl", text_stl.substr(0, text_stl.size() - 13)},
                                                        {"a.ply", binary_ply(false)},
                                                        {"a.ply", text_ply.substr(0, text_ply.size() - 1)},
                                                        {"a.off", off.substr(0, off.size() - 1)}}) {
    for (size_t size = 0; size < bytes.size(); ++size)
      EXPECT_TRUE(is_refused(name, bytes.substr(0, size), "")) << name << size;
  }
  EXPECT_TRUE(is_refused("a.obj", obj + "f 1 2", "cut short"));
  EXPECT_TRUE(is_refused("a.obj", obj + "v 1 2", "cut short"));
  EXPECT_TRUE(is_refused("a.obj", "v 0 0 0\nvt 0 0\n", "cut short"));
}

TEST(ModelFormats, FaultsAreNamed) {
  EXPECT_TRUE(is_refused("a.obj", obj + "f 1 2 4\n", "vertex 4 is out of range"));
  EXPECT_TRUE(is_refused("a.obj", obj + "f 1 2 -4\n", "a.obj:5: vertex -4 is out of range"));
  EXPECT_TRUE(is_refused("a.obj", "v 0 nan 0\n" + obj, "NaN"));
  EXPECT_TRUE(is_refused("a.obj", "v 0,5 1 0\n" + obj, "comma"));
  EXPECT_TRUE(is_refused("a.obj", "# nothing\n", "no geometry"));
  EXPECT_TRUE(is_refused("a.obj", obj, "no clips", {.clip = "walk"}));
  EXPECT_TRUE(is_refused("a.ply", replaced(text_ply, "3 0 1 2", "3 0 1 3"), "index 3 is out of range"));
  EXPECT_TRUE(is_refused("a.ply", replaced(text_ply, "vertex 3", "vertex 4000000000"), "too small"));
  EXPECT_TRUE(is_refused("a.stl", binary_stl("", 4'000'000'000), "cut short"));
  EXPECT_TRUE(is_refused("a.stl", replaced(text_stl, "2 0 0", "inf 0 0"), "infinite"));
  EXPECT_TRUE(is_refused("a.3mf", obj, "ZIP"));
}

TEST(ModelFormats, DamageNeverCrashes) {
  for (const auto& [name, text] : text_files) survives_damage(name, text);
  survives_damage("a.ply", binary_ply(false));
  survives_damage("a.stl", binary_stl("COLOR="));
}

TEST(ModelFormats, FarCoordinatesKeepTheirPrecision) {
  const auto model =
      import("a.obj", "v 1000000.001 0 5000000\nv 1000000.002 0 5000000\nv 1000000.001 0.001 5000000\nf 1 2 3\n");
  EXPECT_TRUE(is_near(corners_of(*model)[1].position, {1000000.002, 0, 5000000}, 1e-8));
}

TEST(ModelFormats, AChosenAxisBecomesY) {
  EXPECT_EQ(corners_of(*import("a.obj", obj, {.up = UpAxis::z}))[2].position, glm::dvec3(0, 0, -3));
  EXPECT_EQ(corners_of(*import("a.obj", obj, {.up = UpAxis::x}))[1].position, glm::dvec3(0, 2, 0));
}

TEST(Obj, NegativeIndicesContinuationsAndUvs) {
  const std::string text =
      "v 0 0 0 # first\nv +2 \\\r\n 0 0\nv 0 3. 0e1 1\nvt 0 0.25\nvn 0 0 0\nf -3/1/1 \\\n-2/-1/1 -1/1/\n";
  expect_triangle("a.obj", text);
  EXPECT_NEAR(corners_of(*import("a.obj", text))[0].uv.y, 0.75, 1e-4);
}

TEST(Obj, NanAsWindowsPrintsIt) {
  expect_triangle("a.obj", "vn -1.#IND00 1.#QNAN0 -nan(ind)\n" + replaced(obj, "1 2 3", "1//1 2//1 3//1"));
  EXPECT_TRUE(is_refused("a.obj", "v 0 0 1.#QNAN0\n" + obj, "NaN"));
}

TEST(Ply, ACommentMayEndWithABackslash) {
  expect_triangle("a.ply", replaced(text_ply, "element vertex", "comment from C:\\scans\\\nelement vertex"));
}

TEST(Obj, LinesAndPointsAreUnlit) {
  const auto pose = import("a.obj", obj + "l 1 2 3 1\np 1 2\n")->pose(0);
  ASSERT_EQ(pose->parts.size(), 3);
  EXPECT_FALSE(pose->parts[0].material->unlit);
  EXPECT_EQ(pose->parts[1].mesh->topology, Topology::lines);
  EXPECT_EQ(pose->parts[1].mesh->primitive_count, 3);
  EXPECT_EQ(pose->parts[2].mesh->primitive_count, 2);
  EXPECT_TRUE(pose->parts[1].material->unlit && pose->parts[2].material->unlit);
}

TEST(Obj, VertexColoursOnEitherScale) {
  EXPECT_EQ(corners_of(*import("a.obj", "v 0 0 0 1 0.2 0\n"))[0].color, glm::u8vec4(255, 51, 0, 255));
  EXPECT_EQ(corners_of(*import("a.obj", "v 0 0 0 1 0 0\nv 1 0 0 200 9 0\n"))[0].color, glm::u8vec4(1, 0, 0, 255));
}

TEST(Obj, ConcavePolygonsAreCoveredExactly) {
  std::mt19937 random(3);
  for (int sides = 4; sides < 60; ++sides) {
    std::string text;
    std::string face = "f";
    std::vector<double> radii(sides);
    for (double& radius : radii) radius = 1 + random() % 9;
    const double step = 2 * std::numbers::pi / sides;
    double expected = 0;
    for (int i = 0; i < sides; ++i) {
      text += fmt::format("v 0 {} {}\n", radii[i] * std::sin(i * step), radii[i] * std::cos(i * step));
      face += fmt::format(" {}", i + 1);
      expected += radii[i] * radii[(i + 1) % sides] * std::sin(step) / 2;
    }
    const std::vector<Corner> corners = corners_of(*import("a.obj", text + face));
    double covered = 0;
    for (size_t i = 0; i < corners.size(); i += 3) covered += std::max(-area_of(&corners[i]).x, 0.0);
    EXPECT_NEAR(covered, expected, 1e-3) << sides;
  }
}

TEST(FaceColours, StlDialectsPlyAndOff) {
  EXPECT_EQ(corners_of(*import("a.stl", binary_stl("", 1, 0x801F)))[0].color, glm::u8vec4(0, 0, 255, 255));
  EXPECT_EQ(corners_of(*import("a.stl", binary_stl("COLOR=abcd", 1, 0x001F)))[0].color, glm::u8vec4(255, 0, 0, 255));
  const std::string body = "0 0 0\n1 0 0\n0 1 0\n1 1 0\n3 0 1 2 255 0 0\n3 1 3 2 0 0 255\n";
  const std::string header =
      "ply\nformat ascii 1.0\nelement vertex 4\nproperty float x\nproperty float y\nproperty float z\nelement face 2\n"
      "property list uchar int vertex_index\nproperty uchar red\nproperty uchar green\nproperty uchar "
      "blue\nend_header\n";
  for (const auto& model : {import("a.ply", header + body), import("a.off", "OFF 4 2 0\n" + body)}) {
    const std::vector<Corner> corners = corners_of(*model);
    for (size_t i = 0; i < 6; ++i) EXPECT_EQ(corners.at(i).color.r, i < 3 ? 255 : 0);
  }
}

}  // namespace
}  // namespace tessera::probes
