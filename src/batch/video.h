#pragma once

#include <optional>

#include "core/files.h"
#include "core/process.h"
#include "image/image.h"

namespace tessera {

bool is_video_file(const fs::path& path);

/// A .gif, .mp4 or .webm file, encoded by ffmpeg as its frames arrive. It appears only when it is finished.
class Video {
 public:
  /// The first frame sets the size; it must still be added.
  Video(const fs::path& path, const Image& first, double fps);

  void add(const Image& frame);
  void finish();
  const fs::path& path() const { return path_; }

 private:
  [[noreturn]] void fail();

  fs::path path_;
  int width_;
  int height_;
  int channels_;
  AtomicFile file_;
  std::optional<ChildProcess> ffmpeg_;
};

}  // namespace tessera
