#include "asset/gltf/buffers.h"

#include <meshoptimizer.h>

#include "core/error.h"

namespace tessera::gltf {
namespace {

Scalar scalar_of(const Json& component_type) {
  switch (component_type.whole()) {
    case 5120: return Scalar::i8;
    case 5121: return Scalar::u8;
    case 5122: return Scalar::i16;
    case 5123: return Scalar::u16;
    case 5125: return Scalar::u32;
    case 5126: return Scalar::f32;
    default: component_type.fail("that is not a component type of glTF");
  }
}

int width_of(const Json& type) {
  constexpr std::array<std::pair<std::string_view, int>, 5> widths{
      {{"SCALAR", 1}, {"VEC2", 2}, {"VEC3", 3}, {"VEC4", 4}, {"MAT4", 16}}};
  for (const auto& [name, width] : widths) {
    if (type.text() == name) return width;
  }
  type.fail("it must be SCALAR, VEC2, VEC3, VEC4 or MAT4");
}

}  // namespace

Buffers::Buffers(ImportJob& job, const Json& root, std::string_view binary_chunk)
    : job_(job), root_(root), binary_chunk_(binary_chunk) {}

std::shared_ptr<std::string> Buffers::allocate(uint64_t bytes) {
  job_.count_array_bytes(bytes);
  return std::make_shared<std::string>(bytes, '\0');
}

std::string_view Buffers::data_uri(const Json& uri) {
  static constexpr auto digits = [] {
    constexpr std::string_view alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::array<uint8_t, 256> table{};
    table.fill(0xFF);
    for (size_t i = 0; i < alphabet.size(); ++i) table[alphabet[i]] = static_cast<uint8_t>(i);
    table['-'] = table['+'];
    table['_'] = table['/'];
    return table;
  }();
  std::string_view text = uri.text();
  const size_t comma = text.find(',');
  if (comma == std::string_view::npos || !text.substr(0, comma).ends_with(";base64"))
    uri.fail("its data is not base64");
  text.remove_prefix(comma + 1);
  const std::shared_ptr<std::string> bytes = allocate(text.size() / 4 * 3 + 3);
  char* next = bytes->data();
  uint32_t bits = 0;
  unsigned bit_count = 0;
  for (const char letter : text) {
    const uint8_t digit = digits[static_cast<unsigned char>(letter)];
    if (digit == 0xFF) {
      if (letter == '=' || letter == '\n' || letter == '\r') continue;
      uri.fail("its base64 data is damaged");
    }
    bits = bits << 6U | digit;
    if ((bit_count += 6) >= 8) *next++ = static_cast<char>(bits >> (bit_count -= 8));
  }
  bytes->resize(next - bytes->data());
  return *storage_.emplace_back(bytes);
}

Buffers::Range Buffers::buffer(const Json& reference) {
  const size_t index = reference.index_in(root_["buffers"]);
  if (const auto known = buffers_.find(index); known != buffers_.end()) return known->second;
  const Json buffer = root_["buffers"].at(index);
  const Json uri = buffer["uri"];
  Range range;
  if (!uri && index == 0 && !binary_chunk_.empty()) {
    range = {binary_chunk_, job_.file()};
  } else if (uri.text().starts_with("data:")) {
    range = {data_uri(uri)};
  } else {
    const Located found = job_.locate_uri(uri.text());
    if (found.path.empty()) {
      fail_input("{}: its geometry is in \"{}\", which is missing: {}", job_.name(), excerpt(uri.text()),
                 found.problem);
    }
    const MappedFile& file = files_.emplace_back(found.path);
    range = {file.bytes(), &file};
  }
  if (const uint64_t length = buffer["byteLength"].whole(); range.bytes.size() < length) {
    buffer.fail(fmt::format("its data is cut short, at {} of {} bytes", range.bytes.size(), length));
  }
  return buffers_[index] = range;
}

Buffers::Range Buffers::slice(const Json& view) {
  const Range whole = buffer(view["buffer"]);
  const uint64_t offset = view["byteOffset"].whole(0);
  const uint64_t length = view["byteLength"].whole();
  if (offset + length > whole.bytes.size()) view.fail("it reaches past the end of its buffer");
  return {whole.bytes.substr(offset, length), whole.file};
}

Buffers::Range Buffers::view_range(const Json& reference) {
  const std::lock_guard lock(mutex_);
  const Json view = reference.entry_of(root_["bufferViews"]);
  const Json packed = view.extension("EXT_meshopt_compression");
  if (!packed) return slice(view);
  Range& unpacked = unpacked_views_[reference.whole()];
  if (unpacked.bytes.empty()) unpacked = {unpack_meshopt(packed)};
  return unpacked;
}

std::string_view Buffers::unpack_meshopt(const Json& extension) {
  const Range packed = slice(extension);
  const uint64_t count = extension["count"].whole();
  const uint64_t stride = extension["byteStride"].whole();
  const std::string& mode = extension["mode"].text();
  const std::string filter = extension["filter"].text("NONE");
  // The library asserts these.
  const bool attributes = mode == "ATTRIBUTES" && stride % 4 == 0 && stride > 0 && stride <= 256;
  const bool indices = (mode == "INDICES" || (mode == "TRIANGLES" && count % 3 == 0)) && (stride == 2 || stride == 4);
  const auto unfilter = !attributes                             ? nullptr
                        : filter == "OCTAHEDRAL" && stride <= 8 ? meshopt_decodeFilterOct
                        : filter == "QUATERNION" && stride == 8 ? meshopt_decodeFilterQuat
                        : filter == "EXPONENTIAL"               ? meshopt_decodeFilterExp
                                                                : nullptr;
  if ((!attributes && !indices) || (filter != "NONE" && unfilter == nullptr)) {
    extension.fail("its mode, filter, count and stride do not go together");
  }
  constexpr uint64_t best_ratio = 128;  // The codec cannot pass 64.
  if (count * stride > best_ratio * packed.bytes.size()) extension.fail("its data is too short for its count");
  const std::shared_ptr<std::string> bytes = allocate(count * stride);
  using Decode = int (*)(void*, size_t, size_t, const unsigned char*, size_t);
  const Decode decode = attributes          ? meshopt_decodeVertexBuffer
                        : mode == "INDICES" ? Decode(meshopt_decodeIndexSequence)
                                            : Decode(meshopt_decodeIndexBuffer);
  const auto* input = reinterpret_cast<const unsigned char*>(packed.bytes.data());
  if (decode(bytes->data(), count, stride, input, packed.bytes.size()) != 0) extension.fail("its data is damaged");
  if (unfilter != nullptr) unfilter(bytes->data(), count, stride);
  if (packed.file != nullptr) packed.file->note_read(packed.bytes.size());
  return *storage_.emplace_back(bytes);
}

NumberArray Buffers::describe(const Json& reference) const {
  const Json accessor = reference.entry_of(root_["accessors"]);
  NumberArray array{.count = accessor["count"].whole(),
                    .scalar = scalar_of(accessor["componentType"]),
                    .width = width_of(accessor["type"]),
                    .normalized = accessor["normalized"].flag()};
  array.stride = array.width * size_of(array.scalar);
  return array;
}

void Buffers::point_at(NumberArray& array, const Json& owner) {
  const Range range = view_range(owner["bufferView"]);
  const size_t element_size = array.width * size_of(array.scalar);
  const Json stride = owner["bufferView"].entry_of(root_["bufferViews"])["byteStride"];
  array.stride = stride.whole(0) == 0 ? element_size : stride.whole();
  if (array.stride < element_size || array.stride > 4096) stride.fail("it does not fit the accessor's elements");
  const uint64_t offset = owner["byteOffset"].whole(0);
  if (offset + (array.empty() ? 0 : (array.count - 1) * array.stride + element_size) > range.bytes.size()) {
    owner.fail(fmt::format("its {} elements reach past the end of its buffer view", array.count));
  }
  array.data = range.bytes.data() + offset;
  array.file = range.file;
}

Accessor Buffers::accessor(const Json& reference) {
  const Json json = reference.entry_of(root_["accessors"]);
  Accessor accessor{describe(reference)};
  const size_t element_size = accessor.stride;
  if (json["bufferView"]) point_at(accessor, json);
  if (json["bufferView"] && !json["sparse"]) return accessor;

  const std::shared_ptr<std::string> dense = allocate(accessor.count * element_size);
  for (size_t i = 0; accessor.data != nullptr && i < accessor.count; ++i) {
    std::memcpy(dense->data() + i * element_size, accessor.address(i), element_size);
  }
  if (const Json sparse = json["sparse"]) {
    NumberArray indices{.count = sparse["count"].whole(), .scalar = scalar_of(sparse["indices"]["componentType"])};
    NumberArray values{.count = indices.count, .scalar = accessor.scalar, .width = accessor.width};
    point_at(indices, sparse["indices"]);
    point_at(values, sparse["values"]);
    for (size_t i = 0; i < indices.count; ++i) {
      const double index = load_scalar(indices.address(i), indices.scalar);
      if (!(index >= 0 && index < static_cast<double>(accessor.count))) sparse.fail("an index is out of range");
      std::memcpy(dense->data() + static_cast<size_t>(index) * element_size, values.address(i), element_size);
    }
  }
  accessor.data = dense->data();
  accessor.stride = element_size;
  accessor.file = nullptr;
  accessor.storage = dense;
  return accessor;
}

}  // namespace tessera::gltf
