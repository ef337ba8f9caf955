#include <algorithm>
#include <utility>

#include "asset/mtl.h"
#include "asset/plain_mesh.h"
#include "asset/polygon.h"
#include "asset/readers.h"
#include "asset/text_scanner.h"
#include "asset/weld.h"
#include "core/error.h"
#include "core/text.h"

namespace tessera {
namespace {

/// The numbers, from 1, of a position, a texture coordinate and a normal; 0 for none.
using Corner = glm::uvec3;
constexpr std::array<std::string_view, 3> attribute_names{"vertex", "texture coordinate", "normal"};

struct HashCorner {
  uint64_t operator()(const Corner& corner) const {
    // Faces use positions that lie close together in the list, so their slots are kept close too.
    return mix_bits((uint64_t{corner.x / 16} << 32U) + (corner.y - corner.x) * 0x9E3779B1U + (corner.z - corner.x)) +
           corner.x % 16;
  }
};

/// The elements of one kind that share a material.
struct Group {
  std::string material;
  Topology topology = Topology::triangles;
  Numbering<Corner, HashCorner> vertices;
  std::vector<uint32_t> corners;
  std::vector<uint32_t> polygon_sizes;
};

class ObjReader {
 public:
  explicit ObjReader(ImportJob& job)
      : job_(job),
        scanner_(job.bytes(), job.name(), job.file()),
        textures_(job),
        library_(job, textures_),
        list_(job, true) {}

  Document read() {
    for (; scanner_.find_word(); scanner_.rest_of_line()) read_statement(scanner_.word());
    if (groups_.empty()) take_as_point_cloud();
    glm::dvec3 origin(0);
    positions_ = list_.take(origin);
    colors_ = color_list_.take();
    if (!colors_.empty()) colors_.resize(positions_.size(), glm::u8vec4(255));

    std::vector<std::shared_ptr<const SurfaceMaterial>> materials(groups_.size());
    for (size_t i = 0; i < groups_.size(); ++i) materials[i] = library_.use(groups_[i].material);
    textures_.decode();
    std::vector<Primitive> primitives;
    primitives.reserve(groups_.size());
    for (size_t i = 0; i < groups_.size(); ++i) {
      primitives.push_back(plain_primitive(job_, assemble(std::move(groups_[i])), materials[i]));
    }
    return still_document(job_, std::move(primitives), origin);
  }

 private:
  void read_statement(std::string_view keyword) {
    if (keyword == "v") {
      read_vertex();
    } else if (keyword == "vn") {
      job_.count_array_bytes(sizeof(glm::vec3));
      normals_.push_back(glm::dvec3{scanner_.number(), scanner_.number(), scanner_.number()});
    } else if (keyword == "vt") {
      job_.count_array_bytes(sizeof(glm::vec2));
      uvs_.push_back(glm::dvec2{scanner_.number(), 1 - (scanner_.more_on_line() ? scanner_.number() : 0)});
    } else if (keyword == "f" || keyword == "fo") {
      read_element(Topology::triangles);
    } else if (keyword == "l" || keyword == "p") {
      read_element(keyword == "l" ? Topology::lines : Topology::points);
    } else if (keyword == "usemtl") {
      material_ = scanner_.rest_of_line();
      current_ = nullptr;
    } else if (keyword == "o" || keyword == "g") {
      ++object_;
      current_ = nullptr;
    } else if (keyword == "mtllib") {
      library_.load(scanner_.rest_of_line());
    } else if (keyword == "curv" || keyword == "curv2" || keyword == "surf") {
      job_.warn("its free-form curves and surfaces are not drawn; export them as polygons");
    } else if (keyword != "s" && keyword != "vp" && keyword != "usemap" && !std::exchange(warned_of_keyword_, true)) {
      job_.warn(fmt::format("lines that start with unknown words, such as \"{}\", are not read",
                            excerpt(keyword.substr(0, 20))));
    }
  }

  void read_vertex() {
    job_.count_geometry(1, 0);
    const glm::dvec3 position{scanner_.number(), scanner_.number(), scanner_.number()};
    if (!is_finite(position)) scanner_.fail("a coordinate is NaN or infinite");
    std::array<double, 4> extra{};
    size_t count = 0;
    while (count < extra.size() && scanner_.more_on_line()) extra[count++] = scanner_.number();
    // A fourth number is a weight, which only free-form surfaces use.
    if (count >= 3) {
      while (color_list_.size() < list_.size()) color_list_.add(glm::dvec3(1));
      color_list_.add({extra[0], extra[1], extra[2]});
    }
    list_.add(position);
  }

  uint32_t read_index(size_t attribute) {
    const auto count = static_cast<int64_t>(std::array{list_.size(), uvs_.size(), normals_.size()}[attribute]);
    const int64_t written = scanner_.integer();
    const int64_t number = written < 0 ? count + 1 + written : written;
    // Some exporters write 0 for an attribute that is absent.
    if ((number <= 0 && (written < 0 || attribute == 0)) || number > std::numeric_limits<int32_t>::max()) {
      scanner_.fail(fmt::format("{} {} is out of range, as they count from 1 and there are {}",
                                attribute_names[attribute], written, count));
    }
    return static_cast<uint32_t>(number);
  }

  void read_element(Topology topology) {
    element_.clear();
    while (scanner_.more_on_line()) {
      Corner corner(read_index(0), 0, 0);
      if (scanner_.take('/') && !scanner_.at_word_end()) {
        if (!scanner_.remaining().starts_with('/')) corner.y = read_index(1);
        if (scanner_.take('/') && !scanner_.at_word_end()) corner.z = read_index(2);
      }
      if (!scanner_.at_word_end()) scanner_.expected("a space");
      element_.push_back(corner);
    }
    const bool too_few = element_.size() < static_cast<size_t>(topology);
    const auto form = [](const Corner& corner) { return glm::bvec3(corner); };
    if (scanner_.remaining().empty() && (too_few || form(element_.back()) != form(element_.front()))) {
      scanner_.fail("the file is cut short in the middle of this line");
    }
    if (too_few) {
      job_.warn("faces and lines that have too few vertices are left out");
    } else {
      add_element(topology);
    }
  }

  void add_element(Topology topology) {
    job_.count_geometry(0, element_.size() + 1 - static_cast<size_t>(topology));
    Group& group = group_for(topology);
    for (size_t i = 0; i < element_.size(); ++i) {
      if (topology == Topology::lines && i >= 2) group.corners.push_back(group.corners.back());
      group.corners.push_back(group.vertices.add(element_[i]));
    }
    if (topology == Topology::triangles) group.polygon_sizes.push_back(static_cast<uint32_t>(element_.size()));
  }

  Group& group_for(Topology topology) {
    if (current_ != nullptr && current_->topology == topology) return *current_;
    // See-through objects stay apart, so that they can be sorted.
    const std::tuple key(material_, topology, library_.may_blend(material_) ? object_ : 0);
    const auto [known, is_new] = group_numbers_.try_emplace(key, groups_.size());
    if (is_new) {
      job_.count_parts(1);
      groups_.push_back({material_, topology});
    }
    return *(current_ = &groups_[known->second]);
  }

  void take_as_point_cloud() {
    if (!uvs_.empty() || (!material_.empty() && normals_.empty())) {
      fail_input("{}: it has vertices but no faces, so it seems cut short; copy or export it again", job_.name());
    }
    const bool with_normals = normals_.size() == list_.size();
    for (uint32_t i = 1; i <= list_.size(); ++i) element_.emplace_back(i, 0, with_normals ? i : 0);
    if (!element_.empty()) add_element(Topology::points);
  }

  /// The group's values of one attribute, or none if no corner has it.
  template <class Value>
  std::vector<Value> gather(const std::vector<Corner>& vertices, int attribute,
                            const std::vector<Value>& values) const {
    std::vector<Value> gathered;
    // Some exporters number attributes that they do not write.
    if (attribute > 0 && values.empty()) return gathered;
    for (size_t i = 0; i < vertices.size(); ++i) {
      const uint32_t number = vertices[i][attribute];
      if (number > values.size()) {
        fail_input("{}: {} {} is out of range, as there are {}; copy or export the file again", job_.name(),
                   attribute_names[attribute], number, with_commas(values.size()));
      }
      if (number == 0) continue;
      gathered.resize(vertices.size(), Value(0));
      gathered[i] = values[number - 1];
    }
    return gathered;
  }

  MeshData assemble(Group group) const {
    const std::vector<Corner> vertices = std::move(group.vertices).take_values();
    MeshData mesh{.topology = group.topology,
                  .positions = gather(vertices, 0, positions_),
                  .normals = gather(vertices, 2, normals_),
                  .uvs = {gather(vertices, 1, uvs_)}};
    if (!colors_.empty()) mesh.colors = gather(vertices, 0, colors_);
    mesh.indices = group.topology == Topology::triangles
                       ? triangulate(job_, mesh.positions, std::move(group.corners), group.polygon_sizes)
                       : std::move(group.corners);
    settle_normals(mesh);
    return mesh;
  }

  ImportJob& job_;
  TextScanner scanner_;
  TextureLoader textures_;
  MaterialLibrary library_;
  PositionList list_;
  ColorList color_list_;
  std::vector<glm::vec3> positions_;
  std::vector<glm::u8vec4> colors_;
  std::vector<glm::vec3> normals_;
  std::vector<glm::vec2> uvs_;
  std::vector<Corner> element_;
  std::string material_;
  size_t object_ = 0;
  bool warned_of_keyword_ = false;
  std::deque<Group> groups_;
  std::map<std::tuple<std::string, Topology, size_t>, size_t> group_numbers_;
  Group* current_ = nullptr;
};

}  // namespace

Document read_obj(ImportJob& job) { return ObjReader(job).read(); }

}  // namespace tessera
