#include "asset/texture_loader.h"

#include <algorithm>
#include <utility>

#include "core/error.h"
#include "core/files.h"
#include "core/parallel.h"
#include "image/decode.h"

namespace tessera {
namespace {

/// The name of a texture format that is known but has no decoder here, or nothing.
std::string_view undecodable_format(std::string_view bytes) {
  using namespace std::string_view_literals;
  constexpr std::array<std::pair<std::string_view, std::string_view>, 9> signatures{{
      {"DDS ", "DDS"},
      {"\xABKTX", "KTX"},
      {"II*\0"sv, "TIFF"},
      {"MM\0*"sv, "TIFF"},
      {"v/1\x01", "OpenEXR"},
      {"8BPS", "Photoshop"},
      {"#?RADIANCE", "Radiance"},
      {"\x01\xDA", "SGI"},
      {"\x0A\x05\x01", "PCX"},
  }};
  for (const auto& [signature, format] : signatures) {
    if (bytes.starts_with(signature)) return format;
  }
  return bytes.size() > 12 && bytes.substr(4, 8) == "ftypavif" ? "AVIF" : "";
}

}  // namespace

std::shared_ptr<const Image> TextureLoader::from_file(std::string_view reference, const Located& found) {
  if (found.path.empty()) {
    job_.leave_out("texture", reference, found.problem);
    return nullptr;
  }
  const std::string name = found.path.string();
  if (const auto known = known_.find(name); known != known_.end()) return known->second;
  return request(name, reference, files_.emplace_back(found.path).bytes());
}

std::shared_ptr<const Image> TextureLoader::from_bytes(const std::string& label, std::string_view bytes) {
  const std::string name = fmt::format("{}: {}", job_.name(), label);
  if (const auto known = known_.find(name); known != known_.end()) return known->second;
  return request(name, label, bytes);
}

std::shared_ptr<const Image> TextureLoader::request(const std::string& name, std::string_view reference,
                                                    std::string_view bytes) {
  if (const std::string_view format = undecodable_format(bytes); !format.empty()) {
    job_.leave_out("texture", reference, fmt::format("{} images are not read; convert it to PNG", format));
    return known_[name] = nullptr;
  }
  return known_[name] = requests_.emplace_back(Request{name, bytes, std::make_shared<Image>()}).image;
}

void TextureLoader::decode() {
  for (const Request& request : requests_) {
    const ImageSize size = peek_size(request.bytes, request.name);
    job_.count_texture_bytes(uint64_t{4} * size.width * size.height);
  }
  // The largest go first, so that the threads finish together.
  std::ranges::stable_sort(requests_, std::greater(), [](const Request& request) { return request.bytes.size(); });
  parallel_for(requests_.size(), [&](size_t i) {
    *requests_[i].image = decode_rgba(requests_[i].bytes, requests_[i].name);
    if (job_.file() != nullptr) job_.file()->note_read(requests_[i].bytes.size());
  });
  requests_.clear();
  files_.clear();
  for (const auto& step : std::exchange(later_steps_, {})) step(converter_);
}

}  // namespace tessera
