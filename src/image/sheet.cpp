#include "image/sheet.h"

#include <cmath>

#include "core/error.h"
#include "core/log.h"
#include "image/allocate.h"
#include "image/label.h"
#include "image/shrink.h"

namespace tessera {
namespace {

constexpr int largest_side = 8192;
constexpr int usual_width = 2560;
constexpr int roomy_slot = 384;     // Pictures get at least this width while the sheet has room.
constexpr int labelled_slot = 112;  // Tiny pictures get this much room for their labels.
constexpr int narrowest_label = 32;
constexpr Rgb8 paper{246, 247, 249};
constexpr Rgb8 frame{203, 207, 214};
constexpr Rgb8 heading_ink{22, 26, 34};
constexpr Rgb8 caption_ink{52, 58, 70};

/// The number that brings the sheet nearest to the shape of a screen, with few empty cells.
int pleasant_columns(const SheetLayout& layout) {
  const auto cost = [&](int columns) {
    const int rows = (layout.cells + columns - 1) / columns;
    const double shape = 1.0 * columns * layout.picture_width / (1.1 * rows * layout.picture_height);
    return std::abs(std::log(shape / 1.5)) + 3.0 * (1.0 * columns * rows - layout.cells) / layout.cells;
  };
  int best = 1;
  for (int columns = 2; columns <= std::min(layout.cells, largest_side / 4); ++columns) {
    if (cost(columns) < cost(best)) best = columns;
  }
  return best;
}

void fill(Image& image, const Rect& area, Rgb8 colour) {
  for (int x = area.x; x < area.right(); ++x) std::ranges::copy(colour, image.at(x, area.y));
  for (int y = area.y + 1; y < area.bottom(); ++y)
    std::copy_n(image.at(area.x, area.y), 3 * area.width, image.at(area.x, y));
}

/// Transparent parts show a checker.
void paste(Image& sheet, const Rect& area, const Image& picture) {
  for (int y = 0; y < area.height; ++y) {
    for (int x = 0; x < area.width; ++x) {
      const uint8_t* from = picture.at(x, y);
      const int alpha = picture.channels == 4 ? from[3] : 255;
      const int backing = (x / 8 + y / 8) % 2 == 0 ? 176 : 152;
      for (int c = 0; c < 3; ++c) {
        sheet.at(area.x + x, area.y + y)[c] =
            (from[picture.channels == 1 ? 0 : c] * alpha + backing * (255 - alpha) + 127) / 255;
      }
    }
  }
}

}  // namespace

ContactSheet::ContactSheet(SheetLayout layout) : layout_(std::move(layout)) {
  if (layout_.columns == 0) layout_.columns = layout_.column_labels.size();
  if (layout_.columns == 0) layout_.columns = pleasant_columns(layout_);
  rows_ = std::max(1, (layout_.cells + layout_.columns - 1) / layout_.columns);
  int width =
      std::min(std::max(layout_.picture_width, labelled_slot), std::max(usual_width / layout_.columns, roomy_slot));
  Rect end;
  for (;; width -= 1 + width / 64) {
    if (width < 1) {
      fail_input("a contact sheet cannot hold {} columns by {} rows; sweep fewer values", layout_.columns, rows_);
    }
    measure(width);
    end = slot(layout_.columns - 1, rows_ - 1);
    if (std::max(end.right(), end.bottom() + caption_) + margin_ <= largest_side) break;
  }
  if (line_ == 0) log_warning("the contact sheet's pictures are too small to label; sweep fewer values");
  sheet_ = zeroed_raster<uint8_t>(end.right() + margin_, end.bottom() + caption_ + margin_, 3);
  fill(sheet_, {0, 0, sheet_.width, sheet_.height}, paper);
  draw_headings();
}

void ContactSheet::measure(int slot_width) {
  scale_ = std::min(1.0, 1.0 * slot_width / layout_.picture_width);
  text_size_ = std::clamp(9 + slot_width / 36.0F, 11.0F, 26.0F);
  line_ = slot_width < narrowest_label ? 0 : static_cast<int>(text_size_ * 1.7F);
  caption_ = layout_.captions ? line_ : 0;
  gap_ = std::clamp(slot_width / 28, 2, 20);
  margin_ = 16 + gap_;
  int heading_width = 0;
  for (size_t row = 0; row < layout_.row_labels.size() && line_ > 0 && row < largest_side; ++row) {
    heading_width =
        std::max(heading_width, std::min(label_width(layout_.row_labels[row], text_size_), 360) + 1 + line_ / 2);
  }
  const int title_height = layout_.title.empty() ? 0 : static_cast<int>(text_size_ * 3);
  first_ = {margin_ + heading_width, margin_ + title_height + (layout_.column_labels.empty() ? 0 : line_), slot_width,
            std::max(1, static_cast<int>(std::lround(layout_.picture_height * scale_)))};
}

Rect ContactSheet::slot(int column, int row) const {
  const auto offset = [](int64_t index, int step) {
    return static_cast<int>(std::min<int64_t>(index * step, 1 << 30));
  };
  return {first_.x + offset(column, first_.width + gap_), first_.y + offset(row, first_.height + caption_ + gap_),
          first_.width, first_.height};
}

void ContactSheet::draw_headings() {
  using Align = LabelStyle::Align;
  draw_label(sheet_, {margin_, margin_, sheet_.width - 2 * margin_, static_cast<int>(text_size_ * 2)}, layout_.title,
             {text_size_ * 1.6F, heading_ink, Align::left});
  for (int column = 0; column < std::ssize(layout_.column_labels); ++column) {
    draw_label(sheet_, {slot(column, 0).x, first_.y - line_, first_.width, line_}, layout_.column_labels[column],
               {text_size_, heading_ink});
  }
  for (int row = 0; row < std::ssize(layout_.row_labels) && line_ > 0; ++row) {
    const int middle = slot(0, row).y + first_.height / 2;
    draw_label(sheet_, {margin_, middle - line_ / 2, first_.x - margin_ - line_ / 2, line_}, layout_.row_labels[row],
               {text_size_, heading_ink, Align::right});
  }
}

void ContactSheet::place(int cell, const Image& picture, const std::string& caption) {
  const Rect room = slot(cell % layout_.columns, cell / layout_.columns);
  const auto scaled = [&](int side, int most) {
    return std::clamp(static_cast<int>(std::lround(side * scale_)), 1, most);
  };
  const int width = scaled(picture.width, room.width);
  const int height = scaled(picture.height, room.height);
  const Rect area{room.x + (room.width - width) / 2, room.y + (room.height - height) / 2, width, height};
  fill(sheet_, {area.x - 1, area.y - 1, width + 2, height + 2}, frame);
  paste(sheet_, area, shrink(picture, width, height));
  draw_label(sheet_, {room.x, room.bottom(), room.width, caption_}, caption, {text_size_, caption_ink});
}

}  // namespace tessera
