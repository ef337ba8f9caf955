#include <fmt/core.h>

#include "asset/plain_mesh.h"
#include "asset/readers.h"
#include "asset/text_scanner.h"
#include "core/text.h"

namespace tessera {
namespace {

/// What the prefixes of the keyword "OFF" say that each vertex has.
struct VertexForm {
  bool uv = false;
  bool color = false;
  bool normal = false;
};

VertexForm read_keyword(TextScanner& scanner) {
  scanner.find_word();
  // Some files have the counts straight after the keyword, with no space.
  const VertexForm form{scanner.take('S') && scanner.take('T'), scanner.take('C'), scanner.take('N')};
  if (scanner.remaining().starts_with("4OFF") || scanner.remaining().starts_with("nOFF")) {
    scanner.fail("only OFF files of three dimensions are read");
  }
  for (const char letter : {'O', 'F', 'F'}) scanner.take(letter);
  return form;
}

uint64_t read_count(TextScanner& scanner) {
  scanner.find_word();
  const int64_t count = scanner.integer();
  if (count < 0 || count > std::ssize(scanner.remaining())) {
    scanner.fail(fmt::format("the file is cut short, or the count {} is wrong", count));
  }
  return count;
}

/// The numbers that are left on the line.
std::vector<double> read_extras(TextScanner& scanner) {
  std::vector<double> numbers;
  while (scanner.more_on_line()) numbers.push_back(scanner.number());
  return numbers;
}

void add_color(ColorList& colors, const std::vector<double>& numbers) {
  const double alpha = numbers.size() > 3 ? numbers[3] : 1;
  colors.add({numbers[0], numbers[1], numbers[2]}, alpha > 1 ? alpha / 255 : alpha);
}

}  // namespace

Document read_off(ImportJob& job) {
  TextScanner scanner(job.bytes(), job.name(), job.file());
  const VertexForm form = read_keyword(scanner);
  const uint64_t vertex_count = read_count(scanner);
  const uint64_t face_count = read_count(scanner);
  scanner.rest_of_line();
  job.count_geometry(vertex_count, face_count);

  MeshData mesh;
  PositionList positions(job, true);
  ColorList vertex_colors;
  for (uint64_t i = 0; i < vertex_count; ++i) {
    scanner.find_word();
    positions.add({scanner.number(), scanner.number(), scanner.number()});
    if (form.normal) mesh.normals.push_back(glm::dvec3{scanner.number(), scanner.number(), scanner.number()});
    std::vector<double> extras = read_extras(scanner);
    if (extras.size() < (form.uv ? 2U : 0U) + (form.color ? 3U : 0U)) scanner.expected("a number");
    if (form.uv) {
      mesh.uvs[0].emplace_back(extras[extras.size() - 2], 1 - extras.back());
      extras.resize(extras.size() - 2);
    }
    if (form.color) add_color(vertex_colors, extras);
  }
  glm::dvec3 origin(0);
  mesh.positions = positions.take(origin);
  mesh.colors = vertex_colors.take();

  Faces faces;
  ColorList face_colors;
  std::vector<size_t> colored_faces;
  for (uint64_t i = 0; i < face_count; ++i) {
    const uint64_t size = read_count(scanner);
    if (size > 3) job.count_geometry(0, size - 3);
    faces.sizes.push_back(static_cast<uint32_t>(size));
    for (uint64_t corner = 0; corner < size; ++corner) {
      scanner.find_word();
      const int64_t index = scanner.integer();
      if (static_cast<uint64_t>(index) >= vertex_count) {
        scanner.fail(
            fmt::format("index {} is out of range, as there are {} vertices", index, with_commas(vertex_count)));
      }
      faces.corners.push_back(static_cast<uint32_t>(index));
    }
    if (const std::vector<double> extras = read_extras(scanner); extras.size() >= 3) {
      add_color(face_colors, extras);
      colored_faces.push_back(i);
    }
  }
  const std::vector<glm::u8vec4> colors = face_colors.take();
  if (!colors.empty()) faces.colors.assign(face_count, {default_color, 255});
  for (size_t i = 0; i < colors.size(); ++i) faces.colors[colored_faces[i]] = colors[i];
  add_faces(job, mesh, std::move(faces));
  if (mesh.indices.empty()) mesh.topology = Topology::points;
  settle_normals(mesh);
  return still_document(job, {plain_primitive(job, mesh, nullptr)}, origin);
}

}  // namespace tessera
