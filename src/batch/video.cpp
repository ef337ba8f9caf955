#include "batch/video.h"

#include "core/error.h"
#include "core/log.h"
#include "core/text.h"
#include "image/encode.h"

namespace tessera {
namespace {

/// ffmpeg's output options, separated by spaces.
std::string encoding(const std::string& extension, const Image& frame) {
  if (extension == ".gif") return "-filter_complex [0]palettegen[p];[1][p]paletteuse=dither=bayer:bayer_scale=4 -f gif";
  const bool alpha = frame.channels == 4;
  const std::string convert =
      "scale=out_color_matrix=bt709:flags=accurate_rnd -colorspace bt709 -color_primaries bt709 -color_trc "
      "iec61966-2-1";
  if (extension == ".webm") {
    return fmt::format(
        "-vf {} -c:v libvpx-vp9 -pix_fmt {} -crf 24 -b:v 0 -deadline realtime -cpu-used 8 -row-mt 1 -f webm", convert,
        alpha ? "yuva420p" : "yuv420p");
  }
  // H.264 has no alpha, so it gets the picture over black. Halved chroma needs even sides.
  const bool even = frame.width % 2 == 0 && frame.height % 2 == 0;
  return fmt::format("-vf {}{} -c:v libx264 -pix_fmt {} -crf 18 -preset veryfast -movflags +faststart -f mp4",
                     alpha ? "premultiply=inplace=1," : "", convert, even ? "yuv420p" : "yuv444p");
}

}  // namespace

bool is_video_file(const fs::path& path) {
  const std::string extension = extension_of(path);
  return extension == ".gif" || extension == ".mp4" || extension == ".webm";
}

Video::Video(const fs::path& path, const Image& first, double fps)
    : path_(path),
      width_(first.width),
      height_(first.height),
      channels_(first.channels),
      rate_(format_number(fps)),
      encoding_(encoding(extension_of(path), first)),
      file_(path) {
  if (extension_of(path) != ".gif") {
    start({"-f", "rawvideo", "-pix_fmt", channels_ == 4 ? "rgba" : "rgb24", "-s", fmt::format("{}x{}", width_, height_),
           "-framerate", rate_, "-i", "pipe:0"});
    return;
  }
  // A GIF counts in hundredths of a second.
  if (fps > 100)
    fail_input("{}: a GIF cannot hold {} frames a second; set fps to 50 or less, or write .mp4", path.string(), fps);
  if (fps > 50)
    log_warning(path.string() + ": browsers slow down a GIF of over 50 frames a second; lower fps, or write .mp4");
  spool_.emplace(path.string() + ".frames");
}

void Video::start(const std::vector<std::string>& inputs) {
  std::vector<std::string> arguments{"ffmpeg", "-v", "error", "-xerror", "-y"};
  arguments.insert(arguments.end(), inputs.begin(), inputs.end());
  for (const std::string_view word : split(encoding_, ' ')) arguments.emplace_back(word);
  // The prefix keeps ffmpeg from taking the name for an option or an address.
  arguments.push_back("file:" + file_.staging_path().string());
  try {
    ffmpeg_.emplace(arguments, ChildProcess::Pipe::to_input);
  } catch (const std::system_error& error) {
    fail_environment(
        "{}: video needs ffmpeg, which could not be started ({}); install it (apt-get install ffmpeg), or "
        "write PNG frames",
        path_.string(), lowercase(error.code().message()));
  }
}

void Video::add(const Image& frame) {
  if (frame.width != width_ || frame.height != height_ || frame.channels != channels_) {
    fail_input("{}: the frames of a video must have one size, and all be opaque or all not; write PNG frames",
               path_.string());
  }
  if (spool_) return spool_->write(encode_png(frame));
  if (write_all(ffmpeg_->descriptor(), {reinterpret_cast<const char*>(frame.samples.data()), frame.samples.size()}) ==
      0)
    return;
  ffmpeg_->wait();
  fail();
}

void Video::finish() {
  if (spool_) {
    const std::string frames = "file:" + spool_->staging_path().string();
    start({"-f", "png_pipe", "-framerate", rate_, "-i", frames, "-f", "png_pipe", "-framerate", rate_, "-i", frames});
  }
  // ffmpeg can exit with 0 after a failed write, but it says so.
  if (ffmpeg_->wait() != 0 || !ffmpeg_->error_output().empty()) fail();
  file_.commit();
}

void Video::fail() { fail_environment("{}: ffmpeg failed: {}", path_.string(), ffmpeg_->error_output()); }

}  // namespace tessera
