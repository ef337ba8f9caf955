#pragma once

#include <deque>
#include <functional>

#include "asset/material_maps.h"

namespace tessera {

/// Collects the images that a model uses, to decode each once and all at the same time. The images that it returns
/// are empty until `decode` has run.
class TextureLoader {
 public:
  explicit TextureLoader(ImportJob& job) : job_(job), converter_(job) {}

  /// Returns null, and notes it as missing, if the file cannot be found or is in a format that cannot be decoded.
  std::shared_ptr<const Image> from_file(std::string_view reference, const Located& found);

  /// `bytes` must last until `decode`. `label` tells the model's embedded images apart.
  std::shared_ptr<const Image> from_bytes(const std::string& label, std::string_view bytes);

  MapConverter& converter() { return converter_; }
  void after_decoding(std::function<void(MapConverter&)> step) { later_steps_.push_back(std::move(step)); }

  /// A damaged image is bad input, and so are more pixels than the limit.
  void decode();

 private:
  struct Request {
    std::string name;
    std::string_view bytes;
    std::shared_ptr<Image> image;
  };

  std::shared_ptr<const Image> request(const std::string& name, std::string_view reference, std::string_view bytes);

  ImportJob& job_;
  MapConverter converter_;
  std::map<std::string, std::shared_ptr<const Image>> known_;
  std::deque<MappedFile> files_;
  std::vector<Request> requests_;
  std::vector<std::function<void(MapConverter&)>> later_steps_;
};

}  // namespace tessera
