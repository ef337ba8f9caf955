#include <algorithm>
#include <cmath>

#include "batch/output_pattern.h"
#include "core/text.h"
#include "gl/shader_source.h"
#include "regress/golden.h"
#include "regress/results.h"
#include "scene/json.h"
#include "targets.h"

namespace tessera::fuzz {
namespace {

const SceneDocument& sample() {
  static const SceneDocument document{"a.json", "a", scratch_folder(),
                                      parse_json(R"({
    "camera": {"position": [1, 2, 3]}, "lights": [{"type": "spot", "name": "sun"}],
    "objects": [{"type": "patch", "name": "dome", "shader": {"fragment": "a.frag", "uniforms": {"a.b": 1}}},
                {"type": "wave", "name": "sea", "waves": [{}]}]})",
                                                 "a.json")};
  return document;
}

/// A sequence checks each of up to a million pictures, which is slow and reaches nothing new.
bool is_long_job(const Value& root) {
  double pictures = 1;
  for (const char* key : {"frames", "turntable"}) {
    const Value* count = root.find(key);
    if (count != nullptr && count->number() != nullptr && root.find("keyframes") != nullptr)
      pictures *= std::max(1.0, *count->number());
  }
  if (const Value* sweep = root.find("sweep"); sweep != nullptr && sweep->members() != nullptr) {
    for (const auto& [path, values] : *sweep->members()) {
      if (values.text() != nullptr) pictures *= parse_values(*values.text(), path).size();
      if (values.list() != nullptr) pictures *= values.list()->size();
    }
  }
  return pictures > 200;
}

void make_frames(const SceneDocument& document) {
  if (document.root.members() == nullptr || is_long_job(document.root)) return;
  const Sequence sequence(document, {}, {});
  require(sequence.size() > 0, "a scene has a picture");
  sequence.frame(0);
  sequence.frame(sequence.size() - 1);
}

void scene(std::string_view text) {
  const Value root = parse_json(text, "a.json");
  const std::string written = to_json(root);
  require(to_json(parse_json(written, "again")) == written, "JSON survives being written and read");
  make_frames({"a.json", "a", scratch_folder(), root});
}

/// One PATH=VALUE on each line.
void overrides(std::string_view text) {
  SceneDocument document = sample();
  for (const std::string_view line : split(text, '\n')) {
    const auto [path, value] = split_assignment(line, "--set");
    document.root = apply_override(document.root, {path, parse_value(value)}, document.file);
  }
  make_frames(document);
}

void range(std::string_view text) {
  const std::vector<Value> values = parse_values(text, "--vary");
  require(!values.empty(), "a list has a value");
  for (const Value& value : values) require(!value.number() || std::isfinite(*value.number()), "numbers are finite");
}

/// The pattern, and on the next line a value to put in it.
void pattern(std::string_view text) {
  const auto lines = split(text, '\n');
  const FrameKey key{{{"dome.level", parse_value(lines.back())}}, 3, 10};
  const std::string name = OutputPattern(std::string(lines.front())).expand(sample(), key, 7);
  require(std::ranges::count(name, '/') <= std::ranges::count(lines.front(), '/'), "a value adds no folder");
  require(!file_name_text(key.values[0].value).starts_with('.'), "a value does not lead upwards");
}

/// Files between form feeds. The last digit in an included name chooses one.
void shader(std::string_view text) {
  const auto files = split(text, '\f');
  const ShaderSource source = load_shader_source("0.glsl", [&](const std::filesystem::path& path) {
    const size_t digit = path.native().find_last_of("0123456789");
    const size_t number = digit == std::string::npos ? files.size() : path.native()[digit] - '0';
    if (number >= files.size()) fail_input("{}: there is no such file", path.string());
    return std::string(files[number]);
  });
  source.declares("uniform", "float", "gain");
  user_stage(Stage::fragment, source, "#define A 1\n", text.size() % 2 == 0).text();
  StageSource vertex = user_stage(Stage::vertex, source, "", true);
  add_clip_planes(vertex, 2);
  vertex.text();
}

void golden(std::string_view bytes) {
  if (bytes.starts_with("\x89PNG")) {
    read_golden_record(bytes, "a.png");
  } else {
    parse_golden_record(bytes, "a.png");
  }
}

void results(std::string_view text) {
  const Results parsed = parse_results(text, "results.json");
  for (const TestResult& test : parsed.tests) {
    const std::filesystem::path image = test.actual;
    require(image.is_relative() && std::count(image.begin(), image.end(), "..") == 0, "images lie in the folder");
    test.name();
    test.explanation();
  }
  results_json(parsed);
}

}  // namespace

Targets text_targets() {
  return {{"scene", scene},   {"override", overrides}, {"range", range},    {"pattern", pattern},
          {"shader", shader}, {"golden", golden},      {"results", results}};
}

}  // namespace tessera::fuzz
