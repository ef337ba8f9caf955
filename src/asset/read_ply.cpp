#include <algorithm>
#include <utility>

#include "asset/material_maps.h"
#include "asset/plain_mesh.h"
#include "asset/ply_header.h"
#include "asset/polygon.h"
#include "asset/readers.h"
#include "asset/texture_loader.h"
#include "core/error.h"
#include "core/text.h"

namespace tessera {
namespace {

/// Reads the elements' records in turn, in any of the three encodings.
class RecordReader {
 public:
  RecordReader(const ImportJob& job, TextScanner& scanner, PlyHeader::Format format)
      : job_(job), scanner_(scanner), format_(format), bytes_(scanner.remaining()) {}

  /// Calls `take()` after reading each record.
  template <class Take>
  void read(const PlyElement& element, const Take& take) {
    const size_t width = element.properties.size();
    values_.resize(width);
    lists_.resize(width);
    for (uint64_t record = 0; record < element.count && width > 0; ++record) {
      const size_t before = bytes_.size();
      for (size_t i = 0; i < width; ++i) {
        const PlyProperty& property = element.properties[i];
        // Some exporters declare the faces' list under the vertices, and write none there.
        if (property.count && i > 0 && format_ == PlyHeader::Format::ascii && element.name == "vertex" &&
            !scanner_.more_on_line())
          continue;
        values_[i] = next(property.count.value_or(property.scalar));
        if (!property.count) continue;
        if (!(values_[i] >= 0 && values_[i] <= static_cast<double>(bytes_.size()))) fail_cut_short();
        lists_[i].resize(static_cast<size_t>(values_[i]));
        for (double& item : lists_[i]) item = next(property.scalar);
      }
      take();
      if ((unnoted_ += before - bytes_.size()) > 1 << 20 && job_.file() != nullptr) {
        job_.file()->note_read(std::exchange(unnoted_, 0));
      }
    }
  }

  double value(int property) const { return values_[property]; }
  glm::dvec3 vector(const glm::ivec3& properties) const {
    return {value(properties.x), value(properties.y), value(properties.z)};
  }
  const std::vector<double>& list(int property) const { return lists_[property]; }
  bool has_more() { return format_ == PlyHeader::Format::ascii ? scanner_.find_word() : bytes_.size() > 2; }

 private:
  double next(Scalar scalar) {
    if (format_ == PlyHeader::Format::ascii) {
      scanner_.find_word();
      return scanner_.number();
    }
    const size_t size = size_of(scalar);
    if (bytes_.size() < size) fail_cut_short();
    const char* address = bytes_.data();
    bytes_.remove_prefix(size);
    if (format_ == PlyHeader::Format::little_endian) return load_scalar(address, scalar);
    std::array<char, sizeof(double)> reversed{};
    std::reverse_copy(address, address + size, reversed.begin());
    return load_scalar(reversed.data(), scalar);
  }

  [[noreturn]] void fail_cut_short() const {
    fail_input("{}: the file is cut short, or a list's length is damaged; copy or export it again", job_.name());
  }

  const ImportJob& job_;
  TextScanner& scanner_;
  PlyHeader::Format format_;
  std::string_view bytes_;
  size_t unnoted_ = 0;
  std::vector<double> values_;
  std::vector<std::vector<double>> lists_;
};

bool has_all(const glm::ivec3& properties) { return properties.x >= 0 && properties.y >= 0 && properties.z >= 0; }

/// Collects the colours of an element's records, if they have any.
class ColorReader {
 public:
  explicit ColorReader(const PlyElement& element)
      : rgb_(element.find({"red", "r", "diffuse_red"}), element.find({"green", "g", "diffuse_green"}),
             element.find({"blue", "b", "diffuse_blue"})),
        harmonics_(element.find({"f_dc_0"}), element.find({"f_dc_1"}), element.find({"f_dc_2"})),
        alpha_(element.find({"alpha", "a", "diffuse_alpha"})),
        alpha_scale_(alpha_ < 0 ? 1 : std::min(full_scale(element.properties[alpha_].scalar), 255.0)),
        list_(has_all(rgb_) && element.properties[rgb_.x].scalar < Scalar::f32 ? 255 : 1) {}

  void add(const RecordReader& record) {
    // Gaussian splats keep their mean colour as a coefficient of the constant spherical harmonic.
    constexpr double harmonic = 0.28209479;
    if (has_all(rgb_)) {
      list_.add(record.vector(rgb_), alpha_ < 0 ? 1 : record.value(alpha_) / alpha_scale_);
    } else if (has_all(harmonics_)) {
      list_.add(glm::min(0.5 + harmonic * record.vector(harmonics_), 1.0));
    }
  }

  std::vector<glm::u8vec4> take() { return list_.take(); }

 private:
  glm::ivec3 rgb_;
  glm::ivec3 harmonics_;
  int alpha_;
  double alpha_scale_;
  ColorList list_;
};

class PlyReader {
 public:
  explicit PlyReader(ImportJob& job)
      : job_(job),
        scanner_(job.bytes(), job.name(), job.file()),
        header_(read_ply_header(scanner_)),
        records_(job, scanner_, header_.format) {}

  Document read() {
    const auto vertices = std::ranges::find(header_.elements, "vertex", &PlyElement::name);
    vertex_count_ = vertices == header_.elements.end() ? 0 : vertices->count;
    job_.count_geometry(vertex_count_, 0);
    for (const PlyElement& element : header_.elements) {
      if (&element == std::to_address(vertices)) {
        read_vertices(element);
      } else if ((element.name == "face" || element.name == "tristrips") && element.count > 0 && faces_.sizes.empty()) {
        read_faces(element);
      } else if (const glm::ivec3 ends(element.find({"vertex1"}), element.find({"vertex2"}), 0); has_all(ends)) {
        job_.count_geometry(0, element.count);
        records_.read(element, [&] {
          edges_.insert(edges_.end(), {index(records_.value(ends.x)), index(records_.value(ends.y))});
        });
      } else {
        records_.read(element, [] {});
      }
    }
    if (records_.has_more()) job_.warn("it has more data than its header describes; the rest is not read");
    return still_document(job_, make_primitives(), origin_);
  }

 private:
  uint32_t index(double value) const {
    if (!(value >= 0 && value < static_cast<double>(vertex_count_))) {
      fail_input("{}: index {} is out of range, as there are {} vertices; export the model again", job_.name(), value,
                 with_commas(vertex_count_));
    }
    return static_cast<uint32_t>(value);
  }

  void read_vertices(const PlyElement& element) {
    const glm::ivec3 position(element.find({"x"}), element.find({"y"}), element.find({"z"}));
    const glm::ivec3 normal(element.find({"nx", "normal_x"}), element.find({"ny", "normal_y"}),
                            element.find({"nz", "normal_z"}));
    const glm::ivec3 uv(element.find({"s", "u", "texture_u", "texture_s"}),
                        element.find({"t", "v", "texture_v", "texture_t"}), 0);
    if (!has_all(position)) fail_input("{}: its vertices have no x, y and z; export the model again", job_.name());
    PositionList positions(
        job_, header_.format == PlyHeader::Format::ascii || element.properties[position.x].scalar != Scalar::f32);
    ColorReader colors(element);
    positions.reserve(element.count);
    mesh_.normals.reserve(has_all(normal) ? element.count : 0);
    records_.read(element, [&] {
      positions.add(records_.vector(position));
      if (has_all(normal)) mesh_.normals.emplace_back(records_.vector(normal));
      if (has_all(uv)) mesh_.uvs[0].emplace_back(records_.value(uv.x), 1 - records_.value(uv.y));
      colors.add(records_);
    });
    mesh_.positions = positions.take(origin_);
    mesh_.colors = colors.take();
  }

  void read_faces(const PlyElement& element) {
    const int corners = element.find({"vertex_indices", "vertex_index"}, true);
    const int uvs = element.find({"texcoord"}, true);
    const int texture = header_.textures.size() > 1 ? element.find({"texnumber"}) : -1;
    if (corners < 0) fail_input("{}: its faces have no list \"vertex_indices\"; export the model again", job_.name());
    if (element.name == "tristrips") {
      records_.read(element, [&] { add_strips(records_.list(corners)); });
      return;
    }
    job_.count_geometry(0, element.count);
    ColorReader colors(element);
    faces_.corners.reserve(3 * element.count);
    faces_.sizes.reserve(element.count);
    records_.read(element, [&] {
      const std::vector<double>& list = records_.list(corners);
      if (list.size() > 3) job_.count_geometry(0, list.size() - 3);
      for (const double corner : list) faces_.corners.push_back(index(corner));
      faces_.sizes.push_back(static_cast<uint32_t>(list.size()));
      colors.add(records_);
      if (texture >= 0) face_textures_.push_back(records_.value(texture));
      for (size_t i = 0; uvs >= 0 && i < list.size(); ++i) {
        const std::vector<double>& pairs = records_.list(uvs);
        faces_.uvs.push_back(2 * i + 1 < pairs.size() ? glm::vec2(pairs[2 * i], 1 - pairs[2 * i + 1]) : glm::vec2(0));
      }
    });
    faces_.colors = colors.take();
  }

  /// -1 ends a strip.
  void add_strips(const std::vector<double>& list) {
    job_.count_geometry(0, list.size());
    for (size_t i = 0, length = 0; i < list.size(); ++i) {
      length = list[i] == -1 ? 0 : length + 1;
      if (length < 3) continue;
      for (const size_t corner : {i - 2, i - length % 2, i - 1 + length % 2})
        faces_.corners.push_back(index(list[corner]));
      faces_.sizes.push_back(3);
    }
  }

  std::vector<Primitive> make_primitives() {
    // Faces that name their texture, for each of their triangles.
    std::vector<double> triangle_textures;
    for (size_t face = 0; face < face_textures_.size(); ++face) {
      triangle_textures.insert(triangle_textures.end(), std::max(faces_.sizes[face], 2U) - 2, face_textures_[face]);
    }
    add_faces(job_, mesh_, std::move(faces_));
    if (mesh_.indices.empty()) {
      mesh_.topology = edges_.empty() ? Topology::points : Topology::lines;
      mesh_.indices = std::move(edges_);
    }
    settle_normals(mesh_);

    TextureLoader textures(job_);
    std::vector<std::shared_ptr<SurfaceMaterial>> materials(triangle_textures.empty() ? 1 : header_.textures.size());
    for (size_t i = 0; i < std::min(materials.size(), header_.textures.size()) && !mesh_.uvs[0].empty(); ++i) {
      const auto image =
          textures.from_file(header_.textures[i], job_.locate(header_.textures[i], job_.path().parent_path()));
      if (image) (materials[i] = default_material(true))->base_color_map.image = image;
    }
    textures.decode();

    std::vector<std::vector<uint32_t>> indices(materials.size());
    if (triangle_textures.empty()) indices[0] = std::move(mesh_.indices);
    for (size_t i = 0; i < 3 * triangle_textures.size(); ++i) {
      const double texture = triangle_textures[i / 3];
      indices[texture > 0 && texture < static_cast<double>(indices.size()) ? static_cast<size_t>(texture) : 0]
          .push_back(mesh_.indices[i]);
    }
    std::vector<Primitive> primitives;
    for (size_t i = 0; i < materials.size(); ++i) {
      if (materials[i]) textures.converter().absorb_loose_maps(*materials[i], {});
      mesh_.indices = std::move(indices[i]);
      if (triangle_textures.empty() || !mesh_.indices.empty())
        primitives.push_back(plain_primitive(job_, mesh_, materials[i]));
    }
    return primitives;
  }

  ImportJob& job_;
  TextScanner scanner_;
  PlyHeader header_;
  RecordReader records_;
  uint64_t vertex_count_ = 0;
  glm::dvec3 origin_{0};
  MeshData mesh_;
  Faces faces_;
  std::vector<double> face_textures_;
  std::vector<uint32_t> edges_;
};

}  // namespace

Document read_ply(ImportJob& job) { return PlyReader(job).read(); }

}  // namespace tessera
