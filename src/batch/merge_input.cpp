#include "batch/merge_input.h"

#include <algorithm>
#include <climits>
#include <cmath>

#include "batch/reports.h"
#include "core/error.h"
#include "core/limits.h"
#include "core/text.h"
#include "scene/json.h"

namespace tessera {
namespace {

/// Null where there is no such member.
Value member(const Value& object, std::string_view key) {
  const Value* found = object.find(key);
  return found != nullptr ? *found : Value();
}

bool is_whole(const Value& value, double low, double high) {
  const double* number = value.number();
  return number != nullptr && *number >= low && *number <= high && *number == std::floor(*number);
}

bool is_count_pair(const Value& value, double high) {
  return value.list() != nullptr && value.list()->size() == 2 &&
         std::ranges::all_of(*value.list(), [&](const Value& item) { return is_whole(item, 1, high); });
}

bool is_filled_list(const Value& value) { return value.list() != nullptr && !value.list()->empty(); }

void expect(const ShardReport& report, bool right, std::string_view key) {
  if (right) return;
  fail_input("{}: \"{}\" is not as tessera wrote it; run that shard again with --json", report.path.string(), key);
}

void read_header(ShardReport& report) {
  const Value& header = report.header;
  const Value version = member(header, "version");
  expect(report, is_whole(version, 1, INT_MAX), "version");
  if (*version.number() > batch_report_version) {
    fail_input("{}: it has version {}, but this tessera reads up to {}; upgrade tessera", report.path.string(),
               to_json(version), batch_report_version);
  }
  const Value shard = member(header, "shard");
  expect(report, is_count_pair(shard, limits::frames), "shard");
  report.shard = {static_cast<int>(*shard.list()->front().number()), static_cast<int>(*shard.list()->back().number())};
  expect(report, report.shard.index <= report.shard.count, "shard");
  expect(report, is_whole(member(header, "total"), 1, INT_MAX), "total");
  report.total = static_cast<size_t>(*header.find("total")->number());
  expect(report, is_count_pair(member(header, "size"), limits::image_side), "size");
  expect(report, is_filled_list(member(header, "names")), "names");
  expect(report, member(header, "animated").flag() != nullptr, "animated");
  const Value varied = member(header, "varied");
  expect(report, varied.members() != nullptr, "varied");
  double combinations = 1;
  for (const auto& [path, values] : *varied.members()) {
    expect(report, is_filled_list(values), "varied");
    combinations *= static_cast<double>(values.list()->size());
  }
  // The sheet of one still scene has a cell for each combination.
  const bool one_still = header.find("names")->list()->size() == 1 && !*header.find("animated")->flag();
  expect(report, !one_still || combinations == static_cast<double>(report.total), "total");
}

void check_row(const ShardReport& report, const Value& row) {
  expect(report, is_whole(member(row, "index"), 0, static_cast<double>(report.total - 1)), "index");
  expect(report, member(row, "name").text() != nullptr, "name");
  expect(report, is_whole(member(row, "frame"), 0, limits::frames), "frame");
  expect(report, member(row, "time").number() != nullptr, "time");
  expect(report, is_whole(member(row, "primitives"), 0, 1e18), "primitives");
  expect(report, member(row, "values").members() != nullptr, "values");
  const Value::Members& values = *row.find("values")->members();
  const Value& varied = *report.header.find("varied");
  for (const auto& [path, value] : values) expect(report, varied.find(path) != nullptr, "values");
  // Of several inputs, each may have a sweep of its own.
  expect(report, report.header.find("names")->list()->size() > 1 || values.size() == varied.members()->size(),
         "values");
  const Value* file = row.find("file");
  expect(report, file != nullptr && (file->is_null() || file->text() != nullptr), "file");
  const Value* time = row.find("render_ms");
  expect(report, time != nullptr && (time->is_null() || time->number() != nullptr), "render_ms");
  const Value* difference = row.find("difference");
  expect(report, difference == nullptr || difference->members() != nullptr, "difference");
}

Value parse_report(const fs::path& path) {
  const std::string text = read_file(path, limits::scene_bytes);
  if (trim(text).empty()) {
    fail_input("{}: it is empty, so its shard did not finish; run that shard again with --json", path.string());
  }
  try {
    return parse_json(text, path.string());
  } catch (const Error& error) {
    fail_input("{}\n  It must hold all that a shard printed with --json, and nothing else.", error.what());
  }
}

}  // namespace

ShardReport read_shard_report(const fs::path& path) {
  const Value root = parse_report(path);
  if (root.find("batch") == nullptr) {
    fail_input("{}: it is not what `render` or `sweep` prints with --json; for `test`, name the results folder",
               path.string());
  }
  ShardReport report{.path = path, .header = *root.find("batch")};
  read_header(report);
  expect(report, member(root, "renderer").text() != nullptr, "renderer");
  report.renderer = *root.find("renderer")->text();
  expect(report, member(root, "frames").list() != nullptr, "frames");
  report.rows = *root.find("frames")->list();
  for (const Value& row : report.rows) check_row(report, row);
  return report;
}

}  // namespace tessera
