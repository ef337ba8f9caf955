#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

namespace tessera {

namespace fs = std::filesystem;

/// The extension in lower case, with its dot.
std::string extension_of(const fs::path& path);

/// Reads a whole input file; "-" is standard input. A missing file, a folder, a Git LFS pointer and more than
/// `max_bytes` are bad input.
std::string read_file(const fs::path& path, int64_t max_bytes);

/// Fails with a message that says how to fetch the real file, if `start` is how a Git LFS pointer starts.
void refuse_lfs_pointer(const fs::path& path, std::string_view start);

/// A file that appears whole or not at all: it is written under a hidden name beside its place, then renamed.
/// Missing folders are made. Devices and pipes, and "-" for standard output, are written directly.
class AtomicFile {
 public:
  explicit AtomicFile(fs::path path);
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;
  ~AtomicFile();

  void write(std::string_view bytes);
  /// Where another program may write the content instead.
  const fs::path& staging_path() const { return staging_.empty() ? path_ : staging_; }
  void commit();

 private:
  [[noreturn]] void fail(int error_number) const;

  fs::path path_;
  fs::path target_;
  fs::path staging_;
  int descriptor_ = -1;
};

void write_file(const fs::path& path, std::string_view bytes);

/// Writes to standard output. A closed pipe or a full disk is an environment error.
inline void print(std::string_view text) { write_file("-", text); }

/// Writes all the bytes to a descriptor. Returns 0, or the errno that stopped it.
int write_all(int descriptor, std::string_view bytes);

}  // namespace tessera
