#include "batch/reports.h"

#include "core/error.h"
#include "core/text.h"
#include "image/encode.h"
#include "scene/json.h"

namespace tessera {
namespace {

const Value::Members& varied(const Value& header) { return *header.find("varied")->members(); }
const Value::List& names(const Value& header) { return *header.find("names")->list(); }
int number_at(const Value& value, std::string_view key) { return static_cast<int>(*value.find(key)->number()); }

/// Two varied paths of one still scene make a table.
bool is_table(const Value& header) {
  return varied(header).size() == 2 && names(header).size() == 1 && !*header.find("animated")->flag();
}

SheetLayout sheet_layout(const Value& header) {
  const Value::List& size = *header.find("size")->list();
  SheetLayout layout{.cells = number_at(header, "total"),
                     .picture_width = static_cast<int>(*size.at(0).number()),
                     .picture_height = static_cast<int>(*size.at(1).number()),
                     .title = names(header).size() == 1 ? to_label(names(header)[0]) : ""};
  if (!is_table(header)) return layout;
  const auto labels = [&](size_t axis) {
    std::vector<std::string> all;
    const auto& [path, values] = varied(header)[axis];
    for (const Value& value : *values.list()) all.push_back(path + " = " + to_label(value));
    return all;
  };
  layout.row_labels = labels(0);
  layout.column_labels = labels(1);
  layout.columns = static_cast<int>(layout.column_labels.size());
  layout.captions = false;
  return layout;
}

/// Text that a spreadsheet would run as a formula gets an apostrophe before it.
std::string csv_field(const Value& value) {
  if (value.is_null()) return "";
  std::string text = to_label(value);
  if (value.text() != nullptr && text != "-" && text.find_first_of("=+-@\t\r") == 0) text.insert(0, 1, '\'');
  if (text.find_first_of(",\"\r\n") == std::string::npos) return text;
  std::string quoted(1, '"');
  for (const char c : text) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

}  // namespace

void write_image(const fs::path& path, const Image& image) {
  const std::string extension = extension_of(path);
  write_file(path, extension == ".jpg" || extension == ".jpeg" ? encode_jpeg(image) : encode_png(image));
}

void check_sheet_name(const fs::path& path) {
  const std::string extension = extension_of(path);
  if (path == "-" || extension == ".png" || extension == ".jpg" || extension == ".jpeg") return;
  fail_input("--sheet {}: the name must end in .png or .jpg", path.string());
}

Reports::Reports(Value header, fs::path sheet, const fs::path& csv, bool json)
    : header_(std::move(header)), sheet_path_(std::move(sheet)), json_(json) {
  if ((sheet_path_ == "-" ? 1 : 0) + (csv == "-" ? 1 : 0) + (json ? 1 : 0) > 1) {
    fail_input("only one of --json, --csv and --sheet can go to standard output; name a file for the others");
  }
  if (!sheet_path_.empty()) {
    if (sheet_path_.lexically_normal() == csv.lexically_normal())
      fail_input("{}: would be the same file for --sheet and --csv; choose another name", csv.string());
    check_sheet_name(sheet_path_);
    sheet_.emplace(sheet_layout(header_));
  }
  if (!csv.empty()) csv_.emplace(csv);
}

std::string Reports::caption(const Value& row) const {
  std::vector<std::string> parts;
  if (names(header_).size() > 1) parts.push_back(to_label(*row.find("name")));
  for (const auto& [path, value] : *row.find("values")->members()) parts.push_back(path + " = " + to_label(value));
  if (*header_.find("animated")->flag()) parts.push_back("frame " + to_label(*row.find("frame")));
  return join(parts, ", ");
}

void Reports::place(const Value& row, const Image& picture) {
  if (sheet_) sheet_->place(number_at(row, "index"), picture, is_table(header_) ? "" : caption(row));
}

Value::Members Reports::columns(const Value& row) const {
  Value::Members all;
  const auto add = [&](const Value& from, const std::string& key) {
    all.emplace_back(key, from.find(key) != nullptr ? *from.find(key) : Value());
  };
  for (const auto& [path, values] : varied(header_)) add(*row.find("values"), path);
  for (const char* key : {"index", "frame", "time", "file", "primitives", "render_ms"}) {
    if (header_.find("varied")->find(key) == nullptr) add(row, key);
  }
  if (const Value* difference = row.find("difference"))
    all.insert(all.end(), difference->members()->begin(), difference->members()->end());
  return all;
}

void Reports::add(const Value& row) {
  if (json_) json_rows_ += (json_rows_.empty() ? "\n    " : ",\n    ") + to_json(row);
  if (!csv_) return;
  std::vector<std::string> heads;
  std::vector<std::string> cells;
  for (const auto& [head, cell] : columns(row)) {
    heads.push_back(csv_field(head));
    cells.push_back(csv_field(cell));
  }
  csv_->write((std::exchange(csv_started_, true) ? "" : join(heads, ",") + '\n') + join(cells, ",") + '\n');
}

void Reports::finish(const std::string& renderer, bool keep_files) {
  if (sheet_ && !keep_files) write_image(sheet_path_, sheet_->image());
  if (csv_ && !keep_files) csv_->commit();
  if (!json_) return;
  print(fmt::format("{{\n  \"renderer\": {},\n  \"batch\": {},\n  \"frames\": [", to_json(renderer), to_json(header_)));
  print(json_rows_);
  print("\n  ]\n}\n");
}

}  // namespace tessera
