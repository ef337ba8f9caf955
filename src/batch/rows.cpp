#include "batch/rows.h"

#include <cmath>
#include <glm/matrix.hpp>

#include "batch/plan.h"
#include "batch/reports.h"
#include "core/hash.h"
#include "scene/json.h"

namespace tessera {
namespace {

Value rows_of(const glm::dmat4& matrix) {
  Value::List rows;
  for (int row = 0; row < 4; ++row) rows.push_back(list_of_components(glm::transpose(matrix)[row]));
  return rows;
}

void add_legend(Value::Members& row, const Picture& picture, const std::string& file) {
  Value::Members ids;
  for (const ObjectReport& object : picture.objects) ids.emplace_back(std::to_string(ids.size() + 1), object.name);
  if (picture.has_ground) ids.emplace_back(std::to_string(ids.size() + 1), "ground");
  Value::Members buffers;
  for (const Buffer& buffer : picture.buffers)
    buffers.emplace_back(buffer.name, buffer_file(file, buffer.name, ".png").string());
  row.insert(row.end(), {{"buffers", buffers},
                         {"ids", ids},
                         {"view", rows_of(picture.view)},
                         {"projection", rows_of(picture.projection)}});
}

/// Tells runs apart by what their scenes say once --set is applied.
std::string scenes_digest(std::span<const Input> inputs) {
  uint64_t hash = 0;
  for (const Input& input : inputs) {
    if (input.sequence) hash = hash_of(hash, to_json(input.sequence->document().root));
  }
  return fmt::format("{:016x}", hash);
}

}  // namespace

Value batch_header(std::span<const Input> inputs, size_t total, const Shard& shard) {
  Value::List names;
  Value varied = Value::Members();
  glm::ivec2 size(1);
  bool animated = false;
  for (const Input& input : inputs) {
    names.emplace_back(input.sequence ? input.sequence->document().name : input.path.stem().string());
    if (!input.sequence) continue;
    for (const Axis& axis : input.sequence->axes()) varied = varied.with(axis.path, axis.values);
    size = glm::max(size, input.sequence->largest_size());
    animated = animated || input.sequence->animated();
  }
  return Value::Members{{"version", batch_report_version},
                        {"shard", Value::List{shard.index, shard.count}},
                        {"scenes", shard.count > 1 ? Value(scenes_digest(inputs)) : Value()},
                        {"total", total},
                        {"names", names},
                        {"size", list_of_components(size)},
                        {"animated", animated},
                        {"varied", varied}};
}

Value frame_row(const Job& job, const Drawn& drawn, const std::string& file, bool kept, bool with_legend) {
  const FrameKey key = job.sequence->key(job.picture);
  Value::Members values;
  for (const Override& varied : key.values) values.emplace_back(varied.path, varied.value);
  Value::Members row{{"index", job.index},
                     {"name", job.sequence->document().name},
                     {"file", file.empty() ? Value() : Value(file)},
                     {"frame", key.number},
                     {"time", drawn.scene.time},
                     {"values", values},
                     {"primitives", drawn.picture.primitives()},
                     {"render_ms", job.dry_run ? Value() : Value(std::round(drawn.seconds * 1e5) / 100)}};
  if (kept) row.emplace_back("skipped", true);
  if (with_legend) add_legend(row, drawn.picture, file);
  return row;
}

}  // namespace tessera
