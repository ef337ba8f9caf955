#include "asset/ply_header.h"

#include <fmt/core.h>

#include <algorithm>

#include "asset/import_job.h"
#include "core/text.h"

namespace tessera {
namespace {

Scalar scalar_named(const TextScanner& scanner, std::string_view word) {
  constexpr std::array<std::string_view, 16> names{"char",  "uchar",  "short",   "ushort", "int",   "uint",
                                                   "float", "double", "int8",    "uint8",  "int16", "uint16",
                                                   "int32", "uint32", "float32", "float64"};
  const auto* const found = std::ranges::find(names, lowercase(word));
  if (found == names.end()) scanner.fail(fmt::format("\"{}\" is not a type of PLY", excerpt(word)));
  return static_cast<Scalar>((found - names.begin()) % 8);
}

PlyProperty read_property(TextScanner& scanner) {
  PlyProperty property;
  std::string_view type = scanner.word();
  if (same_word(type, "list")) {
    property.count = scalar_named(scanner, scanner.word());
    type = scanner.word();
  }
  property.scalar = scalar_named(scanner, type);
  property.name = lowercase(scanner.word());
  return property;
}

PlyHeader::Format read_format(TextScanner& scanner) {
  const std::string name = lowercase(scanner.word());
  if (name == "ascii") return PlyHeader::Format::ascii;
  if (name == "binary_little_endian") return PlyHeader::Format::little_endian;
  if (name != "binary_big_endian") scanner.fail(fmt::format("\"{}\" is not a format of PLY", excerpt(name)));
  return PlyHeader::Format::big_endian;
}

void check_counts(const TextScanner& scanner, const PlyHeader& header) {
  // A number in text takes a digit and a space, but for the last.
  uint64_t room = scanner.remaining().size() + (header.format == PlyHeader::Format::ascii ? 1 : 0);
  for (const PlyElement& element : header.elements) {
    uint64_t least = 0;
    for (const PlyProperty& property : element.properties) {
      least += header.format == PlyHeader::Format::ascii ? 2 : size_of(property.count.value_or(property.scalar));
    }
    if (least > 0 && element.count > room / least) {
      scanner.fail(
          fmt::format("the file is cut short: it is too small for the {} \"{}\" elements that its header gives",
                      with_commas(element.count), excerpt(element.name)));
    }
    room -= element.count * least;
  }
}

}  // namespace

int PlyElement::find(std::initializer_list<std::string_view> names, bool list) const {
  const auto found = std::ranges::find_if(properties, [&](const PlyProperty& property) {
    return property.count.has_value() == list && std::ranges::count(names, property.name) != 0;
  });
  return found == properties.end() ? -1 : static_cast<int>(found - properties.begin());
}

PlyHeader read_ply_header(TextScanner& scanner) {
  if (!scanner.find_word() || !same_word(scanner.word(), "ply")) scanner.fail("it does not start with \"ply\"");
  scanner.rest_of_line();
  const bool two_byte_breaks = scanner.remaining().starts_with("\r\n");
  PlyHeader header;
  for (;; scanner.rest_of_line()) {
    if (!scanner.find_word()) scanner.fail("the file is cut short, as its header has no \"end_header\"");
    const std::string keyword = lowercase(scanner.word());
    if (keyword == "end_header") break;
    if (keyword == "format") {
      header.format = read_format(scanner);
    } else if (keyword == "element") {
      PlyElement& element = header.elements.emplace_back(PlyElement{lowercase(scanner.word())});
      scanner.more_on_line();
      const int64_t count = scanner.integer();
      if (count < 0) scanner.fail("the count is negative");
      element.count = count;
    } else if (keyword == "property") {
      if (header.elements.empty()) scanner.fail("a property comes before any element");
      header.elements.back().properties.push_back(read_property(scanner));
    } else if (keyword == "comment" && same_word(scanner.word(), "texturefile")) {
      header.textures.emplace_back(scanner.rest_of_line());
    }
  }
  // Binary data may start with what looks like a line break, so exactly one is taken.
  scanner.more_on_line();
  if (!scanner.take('\r') || two_byte_breaks) scanner.take('\n');
  check_counts(scanner, header);
  return header;
}

}  // namespace tessera
