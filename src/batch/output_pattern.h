#pragma once

#include "scene/sequence.h"

namespace tessera {

/// A value as part of a file name: it can neither hold a separator nor lead out of its folder.
std::string file_name_text(const Value& value);

/// A file name with placeholders: {name}, {frame}, {index} and varied paths, each with an optional width, as in
/// {frame:04}. "{{" and "}}" are plain braces.
class OutputPattern {
 public:
  explicit OutputPattern(std::string text);

  /// `index` is the picture's place in the whole batch.
  std::string expand(const SceneDocument& document, const FrameKey& key, size_t index) const;

 private:
  struct Part {
    std::string text;  ///< Plain, or a placeholder's name.
    bool placeholder = false;
    size_t width = 0;
  };

  std::string value_of(const Part& part, const SceneDocument& document, const FrameKey& key, size_t index) const;

  std::string text_;
  std::vector<Part> parts_;
};

/// The pattern that gives each picture of a sequence a file of its own: "{name}_{dome.level}_{frame:04}.png".
std::string default_pattern(const Sequence& sequence);

}  // namespace tessera
