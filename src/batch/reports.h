#pragma once

#include <optional>

#include "core/files.h"
#include "image/sheet.h"
#include "scene/value.h"

namespace tessera {

constexpr int batch_report_version = 1;

/// The contact sheet, the CSV file and the JSON document of a batch. They are made only from JSON values, a header and
/// a row for each frame, so that merging shards gives just what a single run does.
///
/// The header has `total`, `size`, `names` (of the inputs), `animated` and `varied` (each path's values, as labels). A
/// row has `index`, `name`, `file`, `frame`, `time`, `values`, `primitives`, `render_ms` and perhaps `difference`.
class Reports {
 public:
  Reports(Value header, fs::path sheet, const fs::path& csv, bool json);

  bool wants_pictures() const { return sheet_.has_value(); }

  /// From any thread.
  void place(const Value& row, const Image& picture);

  /// In order, one at a time.
  void add(const Value& row);

  /// With `keep_files`, only the JSON is printed, and an earlier sheet and CSV file stay as they are.
  void finish(const std::string& renderer, bool keep_files = false);

 private:
  std::string caption(const Value& row) const;
  Value::Members columns(const Value& row) const;

  Value header_;
  fs::path sheet_path_;
  std::optional<ContactSheet> sheet_;
  std::optional<AtomicFile> csv_;
  bool csv_started_ = false;
  bool json_;
  std::string json_rows_;
};

void check_sheet_name(const fs::path& path);

/// Writes a PNG file, or a JPEG if the extension says so.
void write_image(const fs::path& path, const Image& image);

}  // namespace tessera
