#include "core/files.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <random>

#include "core/error.h"
#include "core/interrupt.h"
#include "core/text.h"

namespace tessera {
namespace {

std::string reason(int error_number) { return lowercase(std::generic_category().message(error_number)); }

/// Unique across threads, processes and the machines that share a folder.
std::string staging_name() {
  static const uint64_t process = uint64_t{std::random_device()()} << 32U | static_cast<uint32_t>(getpid());
  static std::atomic<uint64_t> serial;
  return fmt::format(".tessera-{:x}-{}.tmp", process, serial++);
}

}  // namespace

std::string extension_of(const fs::path& path) { return lowercase(path.extension().string()); }

void refuse_lfs_pointer(const fs::path& path, std::string_view start) {
  if (start.starts_with("version https://git-lfs.")) {
    fail_input("{}: this is a Git LFS pointer, not the file itself; fetch it with `git lfs pull`", path.string());
  }
}

std::string read_file(const fs::path& path, int64_t max_bytes) {
  const std::unique_ptr<FILE, int (*)(FILE*)> file(
      path == "-" ? fdopen(dup(STDIN_FILENO), "rb") : std::fopen(path.c_str(), "rbe"), std::fclose);
  struct stat info {};
  if (!file || fstat(fileno(file.get()), &info) != 0) {
    fail_input("{}: cannot read it: {}; check the path", path.string(), reason(errno));
  }
  std::string bytes;
  size_t filled = 0;
  for (int64_t expected = info.st_size; filled == bytes.size(); expected = std::max<int64_t>(filled, 1 << 16)) {
    if (std::max<int64_t>(info.st_size, filled) > max_bytes) {
      fail_input("{}: larger than the limit of {} MB for such a file", path.string(), max_bytes >> 20);
    }
    bytes.resize(std::min<int64_t>(filled + expected, max_bytes) + 1);
    filled += std::fread(bytes.data() + filled, 1, bytes.size() - filled, file.get());
  }
  if (std::ferror(file.get()) != 0) fail_input("{}: cannot read it: {}; check the path", path.string(), reason(errno));
  bytes.resize(filled);
  refuse_lfs_pointer(path, bytes);
  return bytes;
}

int write_all(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor, bytes.data(), bytes.size());
    if (written >= 0) {
      bytes.remove_prefix(written);
    } else if (errno != EINTR) {
      return errno;
    }
  }
  return 0;
}

AtomicFile::AtomicFile(fs::path path) : path_(std::move(path)) {
  std::error_code error;
  if (path_ == "-") {
    descriptor_ = dup(STDOUT_FILENO);
  } else if (const fs::file_status status = fs::status(path_, error); exists(status) && !is_regular_file(status)) {
    descriptor_ = open(path_.c_str(), O_WRONLY | O_CLOEXEC);
  } else {
    // A link stays a link: the file that it points to is replaced.
    target_ = exists(status) && fs::is_symlink(path_, error) ? fs::canonical(path_, error) : path_;
    error.clear();
    if (target_.has_parent_path()) fs::create_directories(target_.parent_path(), error);
    if (error) fail(error.value());
    staging_ = target_.parent_path() / staging_name();
    const auto hold = hold_interrupts();
    descriptor_ = open(staging_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    // A private file stays private. Its owner may always write, as ffmpeg opens the staged file by name.
    if (descriptor_ >= 0 && exists(status))
      fchmod(descriptor_, static_cast<mode_t>((status.permissions() & fs::perms::all) | fs::perms::owner_write));
    if (descriptor_ >= 0) on_interrupt(this, [staging = staging_] { unlink(staging.c_str()); });
  }
  if (descriptor_ < 0) fail(errno);
}

AtomicFile::~AtomicFile() {
  if (descriptor_ >= 0) close(descriptor_);
  if (!staging_.empty()) unlink(staging_.c_str());
  forget_on_interrupt(this);
}

void AtomicFile::write(std::string_view bytes) {
  if (const int error = write_all(descriptor_, bytes)) fail(error);
}

void AtomicFile::commit() {
  if (close(std::exchange(descriptor_, -1)) != 0) fail(errno);
  if (staging_.empty()) return;
  if (const auto hold = hold_interrupts(); std::rename(staging_.c_str(), target_.c_str()) != 0) fail(errno);
  staging_.clear();
}

void AtomicFile::fail(int error_number) const {
  const char* mend = "choose a place that you can write to";
  if (error_number == ENOSPC || error_number == EDQUOT || error_number == EFBIG) mend = "free some space";
  if (error_number == EPIPE) mend = "the program that reads it stopped early";
  fail_environment("{}: cannot write it: {}; {}", path_ == "-" ? "standard output" : path_.string(),
                   reason(error_number), mend);
}

void write_file(const fs::path& path, std::string_view bytes) {
  AtomicFile file(path);
  file.write(bytes);
  file.commit();
}

}  // namespace tessera
