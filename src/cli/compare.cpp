#include <cmath>
#include <nlohmann/json.hpp>
#include <set>

#include "cli/commands.h"
#include "core/limits.h"
#include "core/log.h"
#include "core/parallel.h"
#include "core/text.h"
#include "image/compare_files.h"
#include "image/comparison_json.h"
#include "regress/escape.h"
#include "regress/paths.h"

namespace tessera {
namespace {

using Json = nlohmann::ordered_json;

struct Arguments {
  std::string expected;
  std::string actual;
  std::string diff;
  Tolerance tolerance;
  std::vector<std::string> ignore;
  std::string ignore_mask;
  bool metrics = false;
  bool json = false;
};

struct Outcome {  // NOLINT(bugprone-exception-escape): nlohmann's destructor allocates.
  Status status = Status::ok;
  std::string line;
  Json json;
};

Rect parse_region(const std::string& text) {
  const std::vector<std::string_view> parts = split(text, ',');
  std::vector<int> numbers;
  for (const std::string_view part : parts) {
    const std::optional<int64_t> number = parse_integer(trim(part));
    if (number && *number >= 0 && *number <= limits::image_side) numbers.push_back(*number);
  }
  if (parts.size() != 4 || numbers.size() != 4) {
    fail_input("--ignore: found \"{}\", expected X,Y,WIDTH,HEIGHT in pixels from the top left, such as 0,0,200,40",
               text);
  }
  return {numbers[0], numbers[1], numbers[2], numbers[3]};
}

Tolerance checked_tolerance(const Arguments& arguments) {
  Tolerance tolerance = arguments.tolerance;
  const auto check = [&](std::string_view option, std::optional<double> value, double most) {
    if (value && tolerance.exact)
      fail_input("--exact allows no difference, so {} cannot apply; give one of them", option);
    if (value && (*value < 0 || *value > most)) fail_input("{}: found {}, expected 0 to {}", option, *value, most);
  };
  check("--max-channel-difference", tolerance.max_channel_difference, 255);
  check("--max-differing-pixels", tolerance.max_differing_pixels, limits::image_pixels);
  check("--max-differing-percent", tolerance.max_differing_percent, 100);
  for (const std::string& text : arguments.ignore) tolerance.ignore.push_back(parse_region(text));
  tolerance.ignore_mask = arguments.ignore_mask;
  return tolerance;
}

Outcome compare_pair(const FileRequest& request) {
  for (const fs::path& input : {request.expected, request.actual, request.tolerance.ignore_mask}) {
    if (std::error_code error; fs::equivalent(request.diff, input, error)) {
      fail_input("{}: the diff image would replace this input; give --diff another path", input.string());
    }
  }
  const auto [comparison, scores] = compare_files(request);
  Outcome outcome{
      comparison.passed() ? Status::ok : Status::different,
      (comparison.passed() ? "pass: " : "FAIL: ") + describe(comparison),
      {{"expected", request.expected.string()}, {"actual", request.actual.string()}, {"passed", comparison.passed()}}};
  outcome.json.update(comparison_json(comparison));
  if (comparison.differing_pixels > 0) {
    outcome.line +=
        fmt::format(" ({} unequal; worst error {:.3g}, mean {:.3g})", counted(comparison.differing_pixels, "pixel"),
                    comparison.worst_error, comparison.mean_error);
  }
  if (scores) {
    outcome.line +=
        fmt::format("\n  PSNR {:.2f} dB, SSIM {:.6f}, FLIP {:.6f}", scores->psnr, scores->ssim, scores->flip);
    outcome.json.update({{"psnr", scores->psnr}, {"ssim", scores->ssim}, {"flip", scores->flip}});
  }
  return outcome;
}

/// The images below a folder, relative to it.
std::set<fs::path> images_in(const fs::path& folder) {
  const std::set<std::string> extensions{".png", ".jpg", ".jpeg", ".webp", ".bmp",
                                         ".tga", ".gif", ".ppm",  ".pgm",  ".pnm"};
  std::set<fs::path> names;
  try {
    for (const auto& entry :
         fs::recursive_directory_iterator(folder, fs::directory_options::follow_directory_symlink)) {
      if (extensions.contains(extension_of(entry.path())) && !entry.is_directory()) {
        names.insert(entry.path().lexically_relative(folder));
      }
    }
  } catch (const fs::filesystem_error& error) {
    fail_input("{}: cannot list all of it: {}; check its permissions and links", folder.string(),
               error.code().message());
  }
  return names;
}

/// One pair of a folder. Its failure does not stop the others.
Outcome compare_entry(FileRequest request, const fs::path& name) {
  request.expected /= name;
  request.actual /= name;
  if (!request.diff.empty()) request.diff /= extension_of(name) == ".png" ? name.string() : name.string() + ".png";
  request.diff_when_passed = false;
  const auto failure = [&](Status status, const char* verdict, const std::string& reason) {
    return Outcome{status,
                   "FAIL: " + reason,
                   {{"expected", request.expected.string()},
                    {"actual", request.actual.string()},
                    {"passed", false},
                    {"verdict", verdict},
                    {"reason", reason}}};
  };
  try {
    if (!exists(fs::symlink_status(request.actual)))
      return failure(Status::different, "missing", "not in the actual folder");
    if (!exists(fs::symlink_status(request.expected)))
      return failure(Status::different, "extra", "not in the expected folder");
    return compare_pair(request);
  } catch (...) {
    const Error error = current_error();
    log_error(error.what());
    return failure(error.status(), "error", error.what());
  }
}

Outcome compare_folders(const FileRequest& request) {
  for (const fs::path& input : {request.expected, request.actual}) {
    if (!request.diff.empty() && is_within(request.diff, input)) {
      fail_input("{}: the diff images would be written among the inputs; give --diff a folder outside them",
                 request.diff.string());
    }
  }
  std::set<fs::path> found = images_in(request.expected);
  found.merge(images_in(request.actual));
  if (found.empty()) {
    fail_input("no images in {} or {}; check the paths", request.expected.string(), request.actual.string());
  }
  const std::vector<fs::path> names(found.begin(), found.end());
  std::vector<Outcome> outcomes(names.size());
  parallel_for(names.size(), [&](size_t i) { outcomes[i] = compare_entry(request, names[i]); });
  Outcome all;
  Json images = Json::array();
  size_t failed = 0;
  for (size_t i = 0; i < names.size(); ++i) {
    all.status = std::max(all.status, outcomes[i].status);
    all.line += fmt::format("{}: {}\n", printable(names[i].string()), outcomes[i].line);
    failed += outcomes[i].status == Status::ok ? 0 : 1;
    images.push_back(std::move(outcomes[i].json));
  }
  all.line += fmt::format("{} passed, {} failed", names.size() - failed, failed);
  all.json = {{"passed", failed == 0}, {"images", std::move(images)}};
  return all;
}

Status run(const Arguments& arguments) {
  const FileRequest request{.expected = arguments.expected,
                            .actual = arguments.actual,
                            .tolerance = checked_tolerance(arguments),
                            .diff = arguments.diff,
                            .scores = arguments.metrics};
  if (request.expected == "-" && request.actual == "-")
    fail_input("only one of the images can come from standard input");
  if (request.diff == "-" && arguments.json)
    fail_input("--json and --diff - both need standard output; give --diff a file");
  std::error_code error;
  const bool folders = fs::is_directory(request.expected, error);
  if (folders != fs::is_directory(request.actual, error)) {
    fail_input("{} is a folder, but {} is not; give two images or two folders",
               folders ? arguments.expected : arguments.actual, folders ? arguments.actual : arguments.expected);
  }
  const Outcome outcome = folders ? compare_folders(request) : compare_pair(request);
  if (request.diff == "-") {
    log_line(outcome.line);
  } else {
    print(arguments.json ? json_text(outcome.json) : outcome.line + "\n");
  }
  return outcome.status;
}

}  // namespace

Command compare_command() {
  const auto a = std::make_shared<Arguments>();
  return {
      .name = "compare",
      .summary = "Compares two images, or two folders of images.",
      .examples = {"tessera compare golden.png new.png --diff diff.png", "tessera compare before/ after/ --exact",
                   "tessera compare a.png b.png --ignore 0,0,200,40 --metrics --json"},
      .options = {{"EXPECTED", "", &a->expected, "The image, or folder, that is known to be right.", true},
                  {"ACTUAL", "", &a->actual, "The image, or folder, to check.", true},
                  {"--diff", "FILE", &a->diff, "Writes an image that shows the change; for folders, a folder of them."},
                  {"--exact", "", &a->tolerance.exact, "Fails on any difference at all."},
                  {"--max-channel-difference", "STEPS", &a->tolerance.max_channel_difference,
                   "An explicit limit: a pixel differs if a channel is further off than this, from 0 to 255."},
                  {"--max-differing-pixels", "N", &a->tolerance.max_differing_pixels,
                   "An explicit limit: this many pixels may differ."},
                  {"--max-differing-percent", "PERCENT", &a->tolerance.max_differing_percent,
                   "An explicit limit: this share of the pixels may differ, from 0 to 100."},
                  {"--ignore", "X,Y,W,H", &a->ignore, "Ignores a region, in pixels from the top left. Repeatable."},
                  {"--ignore-mask", "FILE", &a->ignore_mask, "Ignores the pixels that are white in this image."},
                  {"--metrics", "", &a->metrics, "Also gives PSNR, SSIM and FLIP."},
                  {"--json", "", &a->json, "Prints the result as JSON."}},
      .run = [a] { return run(*a); }};
}

}  // namespace tessera
