#include <turbojpeg.h>

#include <memory>

#include "core/text.h"
#include "image/allocate.h"
#include "image/formats.h"

namespace tessera {
namespace {

struct JpegReader {
  JpegReader(std::string_view bytes, const std::string& name) : data(reinterpret_cast<const uint8_t*>(bytes.data())) {
    // Markers cannot occur inside a scan, so a whole file has an end marker after the start of its last one.
    const size_t last_scan = bytes.rfind("\xff\xda", bytes.rfind("\xff\xd9"));
    if (bytes.find("\xff\xd9", last_scan) == std::string_view::npos) fail_truncated(name, "JPEG");
    int subsampling = 0;
    check(tjDecompressHeader3(handle.get(), data, bytes.size(), &size.width, &size.height, &subsampling, &colour_space),
          name);
  }

  /// libjpeg only warns of missing or corrupt pixel data, and fills in grey. Just the harmless warnings pass here.
  void check(int result, const std::string& name) const {
    if (result == 0) return;
    const std::string message = lowercase(tjGetErrorStr2(handle.get()));
    const auto says = [&](std::string_view words) { return message.find(words) != std::string::npos; };
    if (says("premature end")) fail_truncated(name, "JPEG");
    const bool harmless = says("extraneous bytes") || says("jfif revision") || says("invalid sos parameters");
    if (tjGetErrorCode(handle.get()) != TJERR_WARNING || !harmless) fail_damaged(name, "JPEG", message);
  }

  std::unique_ptr<void, int (*)(tjhandle)> handle{tjInitDecompress(), tjDestroy};
  const uint8_t* data;
  ImageSize size;
  int colour_space = 0;
};

}  // namespace

ImageSize jpeg_size(std::string_view bytes, const std::string& name) { return JpegReader(bytes, name).size; }

Image read_jpeg(std::string_view bytes, const std::string& name) {
  const JpegReader reader(bytes, name);
  const bool inks = reader.colour_space == TJCS_CMYK || reader.colour_space == TJCS_YCCK;
  Image image = zeroed_raster<uint8_t>(reader.size.width, reader.size.height, 4);
  reader.check(tjDecompress2(reader.handle.get(), reader.data, bytes.size(), image.samples.data(), image.width, 0,
                             image.height, inks ? TJPF_CMYK : TJPF_RGBA, TJFLAG_LIMITSCANS),
               name);
  // Inks are stored inverted, as Adobe's programs write them.
  for (size_t i = 0; inks && i < image.samples.size(); i += 4) {
    uint8_t* pixel = &image.samples[i];
    for (int c = 0; c < 3; ++c) pixel[c] = (pixel[c] * pixel[3] + 127) / 255;
    pixel[3] = 255;
  }
  return image;
}

}  // namespace tessera
