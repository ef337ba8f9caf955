#pragma once

#include <atomic>
#include <filesystem>
#include <string_view>

namespace tessera {

/// A file's bytes, of which only the part being read takes memory.
class MappedFile {
 public:
  /// A missing file, a folder and a Git LFS pointer are bad input.
  explicit MappedFile(const std::filesystem::path& path);
  MappedFile(const MappedFile&) = delete;
  MappedFile& operator=(const MappedFile&) = delete;
  ~MappedFile();

  std::string_view bytes() const { return bytes_; }

  /// Counts bytes as read, and hands the resident pages back every few megabytes. They stay readable.
  void note_read(size_t count) const;

 private:
  std::string_view bytes_;
  mutable std::atomic<size_t> resident_ = 0;
};

}  // namespace tessera
