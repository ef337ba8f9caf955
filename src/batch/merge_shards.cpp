#include "batch/merge_shards.h"

#include <algorithm>
#include <set>

#include "batch/merge_input.h"
#include "batch/reports.h"
#include "batch/video.h"
#include "core/error.h"
#include "core/limits.h"
#include "core/log.h"
#include "core/parallel.h"
#include "core/text.h"
#include "image/decode.h"
#include "scene/json.h"

namespace tessera {
namespace {

struct ShardRow {
  size_t index;
  const Value* row;
  const ShardReport* from;

  const std::string* file() const { return row->find("file")->text(); }
};

void expect_same(const ShardReport& a, const ShardReport& b, bool same, std::string_view what) {
  if (same) return;
  fail_input("{} and {} are not shards of one run, as they differ in {}; give each the same inputs, options and N",
             a.path.string(), b.path.string(), what);
}

void check_same_headers(const ShardReport& a, const ShardReport& b) {
  expect_same(a, b, a.shard.count == b.shard.count, "the number of shards");
  for (const auto& [one, other] : {std::pair(&a, &b), std::pair(&b, &a)}) {
    for (const auto& [key, value] : *one->header.members()) {
      const Value* twin = other->header.find(key);
      expect_same(a, b, key == "shard" || (twin != nullptr && to_json(*twin) == to_json(value)), '"' + key + '"');
    }
  }
}

/// Each shard of one run, once and in order.
std::vector<ShardReport> read_all_shards(const std::vector<fs::path>& files) {
  std::vector<ShardReport> shards(files.size());
  parallel_for(files.size(), [&](size_t i) { shards[i] = read_shard_report(files[i]); });
  std::ranges::stable_sort(shards, {}, [](const ShardReport& report) { return report.shard.index; });
  for (size_t i = 1; i < shards.size(); ++i) {
    check_same_headers(shards[i - 1], shards[i]);
    if (shards[i - 1].shard.index != shards[i].shard.index) continue;
    fail_input("{} and {} both hold shard {}/{}; give each shard once", shards[i - 1].path.string(),
               shards[i].path.string(), shards[i].shard.index, shards[i].shard.count);
  }
  const int count = shards.at(0).shard.count;
  int found = 0;
  while (found < std::ssize(shards) && shards[found].shard.index == found + 1) ++found;
  if (const auto missing = count - std::ssize(shards); missing > 0) {
    fail_input("shard {}/{} is missing{}; run every shard with --json, and name all their files", found + 1, count,
               missing > 1 ? fmt::format(", and {} more", missing - 1) : "");
  }
  return shards;
}

std::vector<std::string> difference_columns(const Value& row) {
  std::vector<std::string> columns;
  if (const Value* difference = row.find("difference")) {
    for (const auto& [key, value] : *difference->members()) columns.push_back(key);
  }
  return columns;
}

void check_same_options(const ShardRow& a, const ShardRow& b) {
  expect_same(*a.from, *b.from, difference_columns(*a.row) == difference_columns(*b.row), "--reference");
  expect_same(*a.from, *b.from, (a.row->find("ids") == nullptr) == (b.row->find("ids") == nullptr), "--aov");
}

[[noreturn]] void fail_incomplete(const std::vector<ShardReport>& shards, const std::vector<ShardRow>& rows,
                                  size_t index) {
  // Videos are dealt out whole, and then a picture's index does not tell its shard.
  const bool in_turn = std::ranges::all_of(rows, [](const ShardRow& row) { return row.from->shard.holds(row.index); });
  fail_input(
      "{} is incomplete: picture {} (from 0) of {} was not drawn; mend what its shard reported, and run it again",
      in_turn ? shards[index % shards.size()].path.string() : "a shard", index, shards[0].total);
}

/// Each picture's row, once and in order.
std::vector<ShardRow> all_rows(const std::vector<ShardReport>& shards) {
  std::vector<ShardRow> rows;
  for (const ShardReport& shard : shards) {
    for (const Value& row : shard.rows)
      rows.push_back({static_cast<size_t>(*row.find("index")->number()), &row, &shard});
  }
  std::ranges::stable_sort(rows, {}, &ShardRow::index);
  if (const auto twice = std::ranges::adjacent_find(rows, {}, &ShardRow::index); twice != rows.end()) {
    fail_input("{} and {} both hold picture {}; run the shards again with the same options",
               twice[0].from->path.string(), twice[1].from->path.string(), twice->index);
  }
  for (size_t i = 0; i < shards[0].total; ++i) {
    if (i == rows.size() || rows[i].index != i) fail_incomplete(shards, rows, i);
    check_same_options(rows[0], rows[i]);
  }
  return rows;
}

void refuse_losing_inputs(const fs::path& output, const std::vector<fs::path>& files,
                          const std::vector<ShardRow>& rows) {
  std::error_code error;
  if (!fs::is_regular_file(output, error)) return;
  const auto is_output = [&](const fs::path& input) { return fs::equivalent(input, output, error); };
  if (std::ranges::any_of(files, is_output) ||
      std::ranges::any_of(rows, [&](const ShardRow& row) { return row.file() != nullptr && is_output(*row.file()); })) {
    fail_input("{}: a shard wrote it, and it would be lost; choose another name", output.string());
  }
}

Image picture_of(const ShardRow& row) {
  const std::string shard = row.from->path.string();
  if (row.file() == nullptr || is_video_file(*row.file())) {
    fail_input("{}: --sheet is made of the shards' pictures, and this one wrote none; run it with -o FOLDER/", shard);
  }
  const std::string& file = *row.file();
  if (std::error_code error; !fs::is_regular_file(file, error)) {
    fail_input("{}: its picture {} is not here; copy it, or merge in the folder where the shards ran", shard, file);
  }
  return decode_image(read_file(file, limits::image_file_bytes), file);
}

std::string renderers_of(const std::vector<ShardReport>& shards) {
  std::set<std::string> names;
  for (const ShardReport& shard : shards) {
    if (!shard.renderer.empty()) names.insert(shard.renderer);
  }
  std::string all = join(std::vector(names.begin(), names.end()), "; ");
  if (names.size() > 1) log_warning("the shards were drawn by different renderers: " + all);
  return all;
}

}  // namespace

void merge_shards(const std::vector<fs::path>& files, const fs::path& sheet, const fs::path& csv, bool json) {
  if (!csv.empty() && csv.lexically_normal() == sheet.lexically_normal()) {
    fail_input("{}: would be both the sheet and the CSV file; choose another name for one", csv.string());
  }
  const std::vector<ShardReport> shards = read_all_shards(files);
  const std::vector<ShardRow> rows = all_rows(shards);
  refuse_losing_inputs(sheet, files, rows);
  refuse_losing_inputs(csv, files, rows);
  Reports reports(shards[0].header.with("shard", Value::List{1, 1}).with("scenes", {}), sheet, csv, json);
  if (reports.wants_pictures()) {
    parallel_for(rows.size(), [&](size_t i) { reports.place(*rows[i].row, picture_of(rows[i])); });
  }
  for (const ShardRow& row : rows) reports.add(*row.row);
  reports.finish(renderers_of(shards));
  log_line(fmt::format("{} from {}", counted(rows.size(), "frame"), counted(shards.size(), "shard")));
}

}  // namespace tessera
