#pragma once

#include <string>
#include <vector>

#include "image/image.h"

namespace tessera {

struct SheetLayout {
  int cells = 0;
  int columns = 0;  ///< 0 chooses a number that gives a pleasant shape.
  int picture_width = 0;
  int picture_height = 0;  ///< Of the largest picture. Pictures are shrunk as far as the sheet needs.
  std::string title;
  std::vector<std::string> column_labels;  ///< With `row_labels`, for a table of two varied values.
  std::vector<std::string> row_labels;
  bool captions = true;  ///< Whether to leave room for a caption under each picture.
};

/// A grid of labelled pictures, filled one at a time so that only the sheet stays in memory.
class ContactSheet {
 public:
  explicit ContactSheet(SheetLayout layout);

  /// Cells count along the rows. Different cells may be filled from different threads at once.
  void place(int cell, const Image& picture, const std::string& caption);

  const Image& image() const { return sheet_; }

 private:
  SheetLayout layout_;
  Image sheet_;
};

}  // namespace tessera
