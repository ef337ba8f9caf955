#pragma once

#include <memory>

#include "scene/axis.h"
#include "scene/document.h"
#include "scene/override.h"
#include "scene/reader.h"
#include "scene/scene.h"

namespace tessera {

/// All that one picture depends on.
struct Frame {
  Scene scene;  ///< With its keyframes applied, and `time` set to this frame's.
  int number = 0;
  std::string file;
  std::filesystem::path folder;
  /// Keyframed objects, with their places in the list, at moments all through the animation: what a camera must fit.
  std::vector<std::pair<size_t, Object>> poses;
};

/// Where a picture stands in its sequence.
struct FrameKey {
  std::vector<Override> values;  ///< The varied paths.
  int number = 0;                ///< In its animation...
  int count = 1;                 ///< ...of so many frames.
};

/// The pictures of one input: every combination of its varied values, the last changing fastest, and every frame of
/// each. They are made on demand, from any thread, so memory does not grow with their number.
class Sequence {
 public:
  /// Checks every picture's fields, and throws all the faults of the first that has any. `axes`, if there are any,
  /// replace the scene's own sweep. A field that is set or varied no longer follows the scene's keyframes or sweep.
  Sequence(SceneDocument document, const std::vector<Override>& settings, std::vector<Axis> axes);

  size_t size() const { return variant_starts_.back(); }
  FrameKey key(size_t index) const;
  Frame frame(size_t index) const;

  /// The first picture of each combination of values.
  std::span<const size_t> variant_starts() const {
    return std::span(variant_starts_).first(variant_starts_.size() - 1);
  }

  const SceneDocument& document() const { return document_; }
  const std::vector<Axis>& axes() const { return axes_; }
  bool animated() const { return size() + 1 > variant_starts_.size(); }
  glm::ivec2 largest_size() const { return largest_size_; }

  /// The files that the scenes name directly.
  const std::vector<std::filesystem::path>& files() const { return files_; }

 private:
  void release_path(const std::string& path, const char* from);
  void adopt_declared_sweep();
  void check_all();
  std::vector<Override> variant_values(size_t variant) const;
  Value applied(Value root, const std::vector<Override>& changes) const;
  Scene read_scene(const Value& root, const std::vector<Override>& changes, Reading* kept = nullptr) const;
  std::vector<std::pair<size_t, Object>> sample_poses(const Value& root, const Scene& still) const;

  SceneDocument document_;
  std::vector<Override> settings_;
  std::vector<Axis> axes_;
  std::vector<size_t> variant_starts_{0};  ///< And, last, the number of pictures.
  Value cached_root_;                      ///< Keeps alive the lists whose addresses `lists_` knows.
  BulkCache lists_;
  glm::ivec2 largest_size_{0};
  std::vector<std::filesystem::path> files_;
};

}  // namespace tessera
