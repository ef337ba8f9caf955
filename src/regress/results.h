#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "core/error.h"
#include "image/compare.h"

namespace tessera {

enum class Outcome { failed, error, missing, updated, passed };

/// One golden, or one scene that could not be read.
struct TestResult {
  size_t index = 0;  ///< Its place in the whole suite, whatever the shard.
  std::string scene;
  std::string frame;  ///< Empty if the scene has only one.
  Outcome outcome = Outcome::error;
  Status status = Status::ok;
  std::string message;
  std::vector<std::string> details;  ///< The objects involved, and the like.
  std::optional<Comparison> comparison;
  double seconds = 0;
  // Images in the results folder, or empty. `actual` is the file that `approve` makes the golden.
  std::string expected;
  std::string actual;
  std::string diff;

  /// The scene's path with no extension, and then the frame: "scenes/levels/dome.level=8".
  std::string name() const;
  /// The message and the details, a line each.
  std::string explanation() const;
  bool approvable() const { return status != Status::ok && !actual.empty(); }
};

inline constexpr std::array result_images{std::pair("expected", &TestResult::expected),
                                          std::pair("actual", &TestResult::actual),
                                          std::pair("diff", &TestResult::diff)};

struct Results {
  std::string renderer;
  int shard = 1;
  int shards = 1;
  std::string suite;  ///< A digest of all the tests' names, the same in every shard of one run.
  size_t suite_size = 0;
  std::vector<TestResult> tests;
  std::vector<std::string> stale;

  size_t count(Outcome outcome) const;
  Status status() const;
  /// "41 passed, 2 failed".
  std::string summary() const;
};

std::string outcome_name(Outcome outcome);

/// The text of results.json.
std::string results_json(const Results& results);

/// Anything but such a text is bad input, and so is an image path that tessera would not have written.
Results parse_results(std::string_view text, const std::string& name);

/// Whether the path, relative to a results folder, has the form that tessera gives its images.
bool is_result_image(std::string_view path);

}  // namespace tessera
