#include "asset/mapped_file.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/error.h"
#include "core/files.h"
#include "core/text.h"

namespace tessera {

MappedFile::MappedFile(const fs::path& path) {
  // Without O_NONBLOCK, opening a named pipe would wait for ever.
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  struct stat info {};
  if (descriptor < 0 || fstat(descriptor, &info) != 0) {
    fail_input("{}: cannot read it: {}; check the path", path.string(),
               lowercase(std::generic_category().message(errno)));
  }
  const bool regular = S_ISREG(info.st_mode);
  const size_t size = regular ? info.st_size : 0;
  std::array<char, 64> start{};
  const ssize_t start_size = size > 0 ? pread(descriptor, start.data(), start.size(), 0) : 0;
  void* address = size > 0 ? mmap(nullptr, size, PROT_READ, MAP_PRIVATE, descriptor, 0) : nullptr;
  close(descriptor);
  if (!regular) fail_input("{}: this is a folder, a pipe or a device; name a file", path.string());
  if (address == MAP_FAILED) {
    fail_input("{}: its {} MB do not fit in the memory that this process may use", path.string(), size >> 20U);
  }
  try {
    refuse_lfs_pointer(path, {start.data(), static_cast<size_t>(std::max<ssize_t>(start_size, 0))});
  } catch (...) {
    munmap(address, size);
    throw;
  }
  bytes_ = {static_cast<const char*>(address), size};
}

MappedFile::~MappedFile() {
  if (!bytes_.empty()) munmap(const_cast<char*>(bytes_.data()), bytes_.size());
}

void MappedFile::note_read(size_t count) const {
  constexpr size_t window = 4 << 20;
  if ((resident_ += count) < window) return;
  resident_ = 0;
  madvise(const_cast<char*>(bytes_.data()), bytes_.size(), MADV_DONTNEED);
}

}  // namespace tessera
