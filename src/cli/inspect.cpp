#include "batch/plan.h"
#include "batch/reports.h"
#include "batch/watchdog.h"
#include "cli/commands.h"
#include "cli/scene_options.h"
#include "core/text.h"
#include "render/inspector.h"
#include "scene/json.h"

namespace tessera {
namespace {

/// Rows of named values as aligned columns: numbers to the right, and text to the left.
std::string as_table(const Value::List& rows) {
  if (rows.empty()) return "";
  std::vector<std::string> lines(rows.size() + 1);
  for (const auto& [key, sample] : *rows.front().members()) {
    std::vector<std::string> cells{key};
    std::ranges::replace(cells[0], '_', ' ');
    for (const Value& row : rows) {
      const Value& cell = *row.find(key);
      const double* number = cell.number();
      const bool whole = number != nullptr && *number >= 0 && *number == std::round(*number);
      cells.push_back(whole               ? with_commas(static_cast<uint64_t>(*number))
                      : number != nullptr ? fmt::format("{:.6g}", *number)
                      : cell.is_null()    ? "-"
                                          : to_label(cell));
    }
    const size_t width = std::ranges::max(cells, {}, &std::string::size).size();
    for (size_t i = 0; i < cells.size(); ++i) {
      lines[i] += sample.text() != nullptr ? fmt::format("{:<{}}  ", cells[i], width)
                                           : fmt::format("{:>{}}  ", cells[i], width);
    }
  }
  for (std::string& line : lines) line.resize(line.size() - 2);
  return join(lines, "\n") + '\n';
}

Value::List stage_rows(const std::vector<StageCounts>& objects) {
  Value::List rows;
  for (const StageCounts& c : objects) {
    rows.emplace_back(Value::Members{{"name", c.name},
                                     {"vertices", c.vertices},
                                     {"patches", c.patches},
                                     {"primitives", c.primitives},
                                     {"after_clipping", c.after_clipping},
                                     {"fragments_shaded", c.fragments},
                                     {"samples_passed", c.samples_passed}});
  }
  return rows;
}

Value::List pixel_rows(const PixelHistory& history) {
  Value::List rows;
  for (const PixelEvent& event : history.events) {
    rows.emplace_back(Value::Members{
        {"name", event.name},
        {"distance", event.distance ? Value(*event.distance) : Value()},
        {"window_depth", event.window_depth},
        {"result", event.rejected_by.empty() ? "drawn" : fmt::format("rejected by {}", event.rejected_by)},
        {"color_after", to_hex(event.color)},
        {"stencil_after", event.stencil}});
  }
  return rows;
}

struct InspectOptions {
  std::string input;
  SceneOptions scene;
  std::string pixel;
  std::optional<int> frame;
  std::string sheet;
  bool json = false;

  glm::ivec2 parse_pixel(glm::ivec2 size) const {
    const auto parts = split(pixel, ',');
    const int64_t x = parse_integer(trim(parts.front())).value_or(-1);
    const int64_t y = parse_integer(trim(parts.back())).value_or(-1);
    if (parts.size() != 2 || x < 0 || y < 0 || x >= size.x || y >= size.y) {
      fail_input("--pixel: found \"{}\", expected X,Y from 0,0 at the top left to {},{}", pixel, size.x - 1,
                 size.y - 1);
    }
    return {x, y};
  }

  void write_sheet(Renderer& renderer, const Setup& setup, const std::string& title) const {
    const auto stages = draw_stages(renderer, setup);
    const glm::ivec2 size = setup.scene().size;
    ContactSheet stage_sheet(
        {.cells = 4, .columns = 2, .picture_width = size.x, .picture_height = size.y, .title = title});
    for (int i = 0; i < 4; ++i) stage_sheet.place(i, stages[i].second, stages[i].first);
    write_image(sheet, stage_sheet.image());
  }

  Status run() const {
    const Input loaded = std::move(load_inputs(std::array{fs::path(input)}, scene.changes()).front());
    if (loaded.error) throw Error(*loaded.error);
    const Sequence& sequence = *loaded.sequence;
    if (frame && (*frame < 0 || static_cast<size_t>(*frame) >= sequence.size())) {
      fail_input("--frame: found {}, expected a number from 0 to {}", *frame, sequence.size() - 1);
    }
    Assets assets(scene.assets(false));
    const Setup setup = set_up(sequence.frame(frame.value_or(0)), assets, false);
    const std::optional<glm::ivec2> place =
        pixel.empty() ? std::nullopt : std::optional(parse_pixel(setup.scene().size));
    if (!sheet.empty()) check_sheet_name(sheet);
    refuse_overwriting(sheet, assets);

    Renderer renderer(scene.device_or(DeviceChoice::Kind::hardware_first));
    Watchdog watchdog(setup.time_limit_seconds);
    const auto watch = watchdog.watch(input);
    if (!sheet.empty()) write_sheet(renderer, setup, sequence.document().name);
    if (sheet == "-") return Status::ok;
    Value report = Value().with("renderer", renderer.device().renderer);
    std::string text;
    if (json || !place) {
      const Value::List rows = stage_rows(count_stages(renderer, setup));
      report = report.with("objects", rows);
      text = as_table(rows);
    }
    if (place) {
      const PixelHistory history = trace_pixel(renderer, setup, *place);
      const Value::List rows = pixel_rows(history);
      const std::string color = to_hex(history.events.empty() ? history.background : history.events.back().color);
      report = report.with("pixel", Value::Members{{"x", place->x},
                                                   {"y", place->y},
                                                   {"background", to_hex(history.background)},
                                                   {"history", rows},
                                                   {"color", color}});
      text = fmt::format("pixel {},{} starts as {}\n{}and ends as {}\n", place->x, place->y, to_hex(history.background),
                         as_table(rows), color);
    }
    print(json ? to_json(report, 2) + '\n' : text);
    return Status::ok;
  }
};

}  // namespace

Command inspect_command() {
  auto options = std::make_shared<InspectOptions>();
  Command command{"inspect",
                  "Tells what each pipeline stage did, or why a pixel has its colour.",
                  {"tessera inspect scenes/dome.json", "tessera inspect scenes/portal.json --pixel 320,200",
                   "tessera inspect scenes/vase.json --sheet stages.png"},
                  {{"SCENE", "", &options->input, "A scene, a model or a .frag shader.", true},
                   {"--pixel", "X,Y", &options->pixel, "Gives the history of this pixel, counted from the top left."},
                   {"--sheet", "FILE", &options->sheet, "Writes a sheet that shows the scene stage by stage."},
                   {"--frame", "N", &options->frame, "Which picture of an animation or sweep, from 0."},
                   {"--json", "", &options->json, "Prints JSON in place of a table."}},
                  [options] { return options->run(); }};
  options->scene.declare(command.options);
  return command;
}

}  // namespace tessera
