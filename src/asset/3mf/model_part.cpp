#include "asset/3mf/model_part.h"

#include <fmt/core.h>

#include <charconv>

#include "asset/plain_mesh.h"
#include "core/text.h"

namespace tessera::threemf {
namespace {

/// "#RRGGBB" or "#RRGGBBAA". A printed object is opaque, so the alpha is not used.
glm::u8vec4 color_of(const Tag& tag, std::string_view attribute) {
  const std::string_view text = trim(tag.text(attribute));
  uint32_t rgb = 0;
  if (text.size() < 7 || text[0] != '#' || std::from_chars(&text[1], text.data() + 7, rgb, 16).ptr != text.data() + 7) {
    tag.fail(fmt::format("{} must be like \"#RRGGBB\", not \"{}\"", attribute, excerpt(text)));
  }
  return {rgb >> 16U, rgb >> 8U & 0xFFU, rgb & 0xFFU, 255};
}

Sampling::Wrap wrap_of(std::string_view style) {
  if (style == "mirror") return Sampling::Wrap::mirror;
  return style == "clamp" || style == "none" ? Sampling::Wrap::clamp : Sampling::Wrap::repeat;
}

void refuse_unknown_extensions(const Tag& model) {
  for (const std::string_view prefix : split(model.text("requiredextensions"), ' ')) {
    const std::string_view name = model.text(prefix);
    if (name.empty() || name.find("/material/") != std::string_view::npos ||
        name.find("/production/") != std::string_view::npos)
      continue;
    model.fail(fmt::format("it requires the extension {}, which tessera does not read", excerpt(name)));
  }
}

class PartReader {
 public:
  PartReader(ImportJob& job, std::string name) : job_(job), name_(std::move(name)) {}

  void visit(const Tag& tag) {
    const std::string_view name = tag.name();
    if (name == "vertex") {
      job_.count_geometry(1, 0);
      open(tag, positions_.get()).add({tag.number("x"), tag.number("y"), tag.number("z")});
    } else if (name == "triangle") {
      add_triangle(tag);
    } else if (name == "object") {
      end_object();
      job_.count_parts(1);
      object_ = &(part_.objects[tag.whole("id")] = {});
      object_group_ = tag.whole("pid", no_id);
      object_property_ = tag.whole("pindex", 0);
      positions_ = std::make_unique<PositionList>(job_, true);
    } else if (name == "component" || name == "item") {
      job_.count_parts(1);
      (name == "item" ? part_.build : open(tag, object_).components).push_back(reference_of(tag));
    } else if (name == "model") {
      refuse_unknown_extensions(tag);
    } else if (name == "beamlattice") {
      job_.warn("its beam lattices are not drawn");
    } else {
      visit_property(tag);
    }
  }

  ModelPart finish() && {
    end_object();
    return std::move(part_);
  }

 private:
  /// The element that a tag belongs in.
  template <class Parent>
  static Parent& open(const Tag& tag, Parent* parent) {
    if (parent == nullptr) tag.fail("it is out of place");
    return *parent;
  }

  void visit_property(const Tag& tag) {
    const std::string_view name = tag.name();
    if (name == "basematerials" || name == "colorgroup" || name == "texture2dgroup" || name == "multiproperties" ||
        name == "compositematerials") {
      job_.count_parts(1);
      group_ = &(
          part_.groups[tag.whole("id")] = {.texture = tag.whole("texid", no_id), .layer_groups = tag.numbers("pids")});
      mixed_group_ = tag.whole("matid", no_id);
      mixed_indices_ = tag.numbers("matindices");
    } else if (name == "base" || name == "color") {
      open(tag, group_).colors.push_back(color_of(tag, name == "base" ? "displaycolor" : "color"));
    } else if (name == "composite") {
      open(tag, group_).colors.push_back(mix(tag));
    } else if (name == "tex2coord") {
      open(tag, group_).uvs.emplace_back(tag.number("u"), 1 - tag.number("v"));
    } else if (name == "multi") {
      open(tag, group_).layer_indices.push_back(tag.numbers("pindices"));
    } else if (name == "texture2d") {
      const bool smooth = tag.text("filter") != "nearest";
      part_.textures[tag.whole("id")] = {std::string(tag.text("path")),
                                         {wrap_of(tag.text("tilestyleu")), wrap_of(tag.text("tilestylev")), smooth}};
    }
  }

  glm::u8vec4 mix(const Tag& composite) {
    const std::vector<double> shares = composite.numbers("values");
    const std::vector<glm::u8vec4>& colors = part_.groups[mixed_group_].colors;
    glm::dvec4 sum(0);
    for (size_t i = 0; i < mixed_indices_.size(); ++i) {
      if (mixed_indices_[i] < 0 || mixed_indices_[i] >= static_cast<double>(colors.size()))
        composite.fail("a material is out of range");
      sum += std::max(i < shares.size() ? shares[i] : 0, 1e-9) *
             glm::dvec4(colors[static_cast<size_t>(mixed_indices_[i])]);
    }
    return sum.a > 0 ? glm::u8vec4(glm::round(sum / sum.a * 255.0)) : glm::u8vec4(default_color, 255);
  }

  void add_triangle(const Tag& tag) {
    job_.count_geometry(0, 1);
    const glm::uvec3 vertices(tag.whole("v1"), tag.whole("v2"), tag.whole("v3"));
    if (std::max({vertices.x, vertices.y, vertices.z}) >= open(tag, positions_.get()).size())
      tag.fail("a vertex is out of range");
    const uint32_t first = tag.whole("p1", no_id);
    object_->triangles.push_back(first == no_id ? Triangle{vertices, object_group_, glm::uvec3(object_property_)}
                                                : Triangle{vertices,
                                                           tag.whole("pid", object_group_),
                                                           {first, tag.whole("p2", first), tag.whole("p3", first)}});
  }

  Reference reference_of(const Tag& tag) const {
    Reference reference{tag.text("path").empty() ? name_ : std::string(tag.text("path")), tag.whole("objectid")};
    const std::vector<double> numbers = tag.numbers("transform");
    if (!numbers.empty() && numbers.size() != 12) tag.fail("its transform must have 12 numbers");
    for (int i = 0; i < std::ssize(numbers); ++i) reference.transform[i / 3][i % 3] = numbers[i];
    return reference;
  }

  void end_object() {
    if (object_ != nullptr) object_->positions = positions_->take(object_->origin);
  }

  ImportJob& job_;
  std::string name_;
  ModelPart part_;
  Object* object_ = nullptr;
  uint32_t object_group_ = no_id;
  uint32_t object_property_ = 0;
  std::unique_ptr<PositionList> positions_;
  PropertyGroup* group_ = nullptr;
  uint32_t mixed_group_ = no_id;
  std::vector<double> mixed_indices_;
};

}  // namespace

ModelPart read_model_part(ImportJob& job, Package& package, const std::string& name) {
  PartReader reader(job, name);
  package.parse(name, [&](const Tag& tag) { reader.visit(tag); });
  return std::move(reader).finish();
}

}  // namespace tessera::threemf
