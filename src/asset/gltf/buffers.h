#pragma once

#include <deque>
#include <mutex>

#include "asset/gltf/json_view.h"
#include "asset/import_job.h"
#include "asset/number_array.h"

namespace tessera::gltf {

/// An array together with its storage, where that is not a buffer.
struct Accessor : NumberArray {
  std::shared_ptr<const std::string> storage;
};

/// The binary data of a glTF file. Each buffer is opened, and each view unpacked, when it is first needed. Views and
/// accessors may be asked for from many threads.
class Buffers {
 public:
  /// `binary_chunk` is that of a GLB file.
  Buffers(ImportJob& job, const Json& root, std::string_view binary_chunk);

  /// Each of these takes the JSON value that refers to a view or an accessor.
  std::string_view view(const Json& reference) { return view_range(reference).bytes; }
  Accessor accessor(const Json& reference);

  /// An accessor's type, count and normalisation, with no data.
  NumberArray describe(const Json& reference) const;

  /// The bytes of a "data:" URI. They last as long as this object.
  std::string_view data_uri(const Json& uri);

  /// Zeroed memory that counts against the limit.
  std::shared_ptr<std::string> allocate(uint64_t bytes);

 private:
  struct Range {
    std::string_view bytes;
    const MappedFile* file = nullptr;
  };

  Range buffer(const Json& reference);
  Range slice(const Json& view);
  Range view_range(const Json& reference);
  std::string_view unpack_meshopt(const Json& extension);
  void point_at(NumberArray& array, const Json& owner);

  ImportJob& job_;
  Json root_;
  std::string_view binary_chunk_;
  std::mutex mutex_;
  std::map<size_t, Range> buffers_;
  std::map<size_t, Range> unpacked_views_;
  std::deque<MappedFile> files_;
  std::vector<std::shared_ptr<const std::string>> storage_;
};

}  // namespace tessera::gltf
