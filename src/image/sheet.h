#pragma once

#include <string>
#include <vector>

#include "core/rect.h"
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
  /// A sheet is at most 8,192 pixels a side. A grid that cannot fit in that is bad input.
  explicit ContactSheet(SheetLayout layout);

  /// Cells count along the rows. Different cells may be filled from different threads at once.
  void place(int cell, const Image& picture, const std::string& caption);

  const Image& image() const { return sheet_; }

 private:
  void measure(int slot_width);
  void draw_headings();
  Rect slot(int column, int row) const;

  SheetLayout layout_;
  int rows_ = 0;
  double scale_ = 1;
  float text_size_ = 0;
  int line_ = 0;     ///< The height of a line of labels.
  int caption_ = 0;  ///< The room under each picture.
  int gap_ = 0;
  int margin_ = 0;
  Rect first_;  ///< The room for the first picture.
  Image sheet_;
};

}  // namespace tessera
