#include <algorithm>

#include "asset/number_array.h"
#include "asset/plain_mesh.h"
#include "asset/readers.h"
#include "asset/text_scanner.h"
#include "asset/weld.h"
#include "core/error.h"
#include "core/text.h"

namespace tessera {
namespace {

constexpr size_t comment_size = 80;
constexpr size_t header_size = comment_size + 4;
constexpr size_t record_size = 50;

uint64_t declared_triangles(std::string_view bytes) { return load<uint32_t>(&bytes[comment_size]); }

/// Binary files may start with "solid" too, so their size and their zero bytes decide.
bool is_text(std::string_view bytes) {
  if (bytes.size() >= header_size && bytes.size() == header_size + record_size * declared_triangles(bytes))
    return false;
  const std::string_view start = bytes.substr(0, 512);
  TextScanner scanner(start, "");
  return (is_utf16(start) || start.find('\0') == std::string_view::npos) && scanner.find_word() &&
         lowercase(scanner.word()).starts_with("solid");
}

MeshData read_text(ImportJob& job, glm::dvec3& origin) {
  TextScanner scanner(job.bytes(), job.name(), job.file());
  PositionList corners(job, true);
  size_t facet_start = 0;
  bool ended = false;
  while (scanner.find_word()) {
    const std::string_view word = scanner.word();
    if (same_word(word, "vertex")) {
      corners.add({scanner.number(), scanner.number(), scanner.number()});
      if (corners.size() - facet_start > 3) scanner.fail("a facet has more than three vertices");
      ended = false;
    } else if (same_word(word, "endloop") || same_word(word, "endfacet")) {
      if (corners.size() % 3 != 0) scanner.fail("a facet has fewer than three vertices");
      job.count_geometry(0, (corners.size() - facet_start) / 3);
      facet_start = corners.size();
    } else if (same_word(word.substr(0, 5), "solid") || same_word(word.substr(0, 8), "endsolid") ||
               (same_word(word, "end") && same_word(scanner.word(), "solid"))) {
      ended = !same_word(word.substr(0, 5), "solid");
      // The name runs to the end of the line, unless the whole file is on that line.
      while (scanner.more_on_line() && !same_word(scanner.remaining().substr(0, 12), "facet normal")) scanner.word();
    }
  }
  if (!ended || corners.size() % 3 != 0) scanner.fail("the file is cut short, as it does not end with \"endsolid\"");
  PositionWelder welder(corners.size() / 6);
  MeshData mesh{.indices = weld(welder, corners.take(origin))};
  mesh.positions = std::move(welder).take_values();
  return mesh;
}

/// Two dialects keep a 15-bit colour in each record's spare bytes. That of Materialise Magics has "COLOR=" and a
/// default in the header, red in the low bits, and the top bit clear. That of VisCAM has blue there, and the top bit
/// set.
std::vector<glm::u8vec4> facet_colors(std::string_view bytes, size_t count) {
  const size_t tag = bytes.substr(0, comment_size - 4).find("COLOR=");
  const bool magics = tag != std::string_view::npos;
  const auto spare = [&](size_t facet) { return load<uint16_t>(&bytes[header_size + record_size * (facet + 1) - 2]); };
  const glm::u8vec4 plain(magics ? load<glm::u8vec3>(&bytes[tag + 6]) : default_color, 255);
  const auto color_of = [&](unsigned bits) {
    if (magics == (bits >= 0x8000)) return plain;
    const glm::uvec3 color = (glm::uvec3(bits, bits >> 5U, bits >> 10U) % 32U * 255U + 15U) / 31U;
    return magics ? glm::u8vec4(color, 255) : glm::u8vec4(color.b, color.g, color.r, 255);
  };
  std::vector<glm::u8vec4> colors(count);
  bool meant = false;
  for (size_t i = 0; i < count; ++i) {
    colors[i] = color_of(spare(i));
    meant = meant || (spare(i) != 0 && spare(i) != 0xFFFF);
  }
  // Programs that know nothing of colours fill the bytes with zeros or ones, whatever the header says.
  if (!meant) colors.assign(count, plain);
  return colors;
}

MeshData read_binary(ImportJob& job) {
  const std::string_view bytes = job.bytes();
  if (bytes.size() < header_size)
    fail_input("{}: it is too short for an STL file; copy or export it again", job.name());
  const uint64_t present = (bytes.size() - header_size) / record_size;
  // Programs that write to a pipe cannot go back to fill in the count.
  const bool uncounted = declared_triangles(bytes) == 0 && (bytes.size() - header_size) % record_size == 0;
  const uint64_t count = uncounted ? present : declared_triangles(bytes);
  if (present < count) {
    fail_input(
        "{}: the file is cut short, or is not STL: it has {} of the {} triangles that its header gives; copy or "
        "export it again",
        job.name(), with_commas(present), with_commas(count));
  }
  if (present > count) job.warn(fmt::format("the data after its {} is not read", counted(count, "triangle")));
  job.count_geometry(0, count);

  MeshData mesh;
  mesh.indices.reserve(3 * count);
  PositionWelder welder(count / 2);
  bool colored = bytes.substr(0, comment_size).find("COLOR=") != std::string_view::npos;
  constexpr size_t batch = 4096;
  std::vector<glm::vec3> corners;
  for (size_t first = 0; first < count; first += batch) {
    corners.resize(3 * std::min<size_t>(batch, count - first));
    for (size_t i = 0; i < corners.size(); ++i) {
      const char* record = &bytes[header_size + (first + i / 3) * record_size];
      corners[i] = load<glm::vec3>(record + (1 + i % 3) * sizeof(glm::vec3));
      if (!is_finite(corners[i])) {
        fail_input("{}: triangle {} has a coordinate that is NaN or infinite; export the model again", job.name(),
                   first + i / 3 + 1);
      }
      const auto spare = load<uint16_t>(record + record_size - 2);
      colored = colored || (spare >= 0x8000 && spare != 0xFFFF);
    }
    const std::vector<uint32_t> places = weld(welder, corners);
    mesh.indices.insert(mesh.indices.end(), places.begin(), places.end());
    if (job.file() != nullptr) job.file()->note_read(batch * record_size);
  }
  job.count_geometry(welder.size(), 0);
  mesh.positions = std::move(welder).take_values();
  if (colored)
    add_faces(job, mesh, {std::move(mesh.indices), std::vector<uint32_t>(count, 3), facet_colors(bytes, count)});
  return mesh;
}

}  // namespace

Document read_stl(ImportJob& job) {
  glm::dvec3 origin(0);
  MeshData mesh = is_text(job.bytes()) ? read_text(job, origin) : read_binary(job);
  settle_normals(mesh, mesh.colors.empty());
  return still_document(job, {plain_primitive(job, mesh, nullptr)}, origin);
}

}  // namespace tessera
