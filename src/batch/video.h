#pragma once

#include <optional>

#include "core/files.h"
#include "core/process.h"
#include "image/image.h"

namespace tessera {

bool is_video_file(const fs::path& path);

/// A .gif, .mp4 or .webm file, encoded by ffmpeg. It appears only when it is finished.
class Video {
 public:
  /// The first frame sets the size; it must still be added.
  Video(const fs::path& path, const Image& first, double fps);

  void add(const Image& frame);
  void finish();
  const fs::path& path() const { return path_; }

 private:
  void start(const std::vector<std::string>& inputs);
  [[noreturn]] void fail();

  fs::path path_;
  int width_;
  int height_;
  int channels_;
  std::string rate_;
  std::string encoding_;
  AtomicFile file_;
  /// A GIF's palette depends on all its frames, which ffmpeg would hold in memory. So they wait here as PNG, and it
  /// reads them twice.
  std::optional<AtomicFile> spool_;
  std::optional<ChildProcess> ffmpeg_;
};

}  // namespace tessera
