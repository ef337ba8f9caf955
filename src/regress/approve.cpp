#include "regress/approve.h"

#include <algorithm>
#include <set>

#include "core/log.h"
#include "core/text.h"
#include "image/decode.h"
#include "regress/discover.h"
#include "regress/golden.h"
#include "regress/paths.h"
#include "regress/results_folder.h"

namespace tessera {
namespace {

using Tests = std::set<const TestResult*>;

/// The tests that go by the name: their own, their scene's or their golden's, whole or as its last parts.
Tests tests_called(const Results& results, const std::string& name, bool whole) {
  const std::string wanted = fs::path(name).lexically_normal().string();
  Tests found;
  for (const TestResult& test : results.tests) {
    for (const std::string& known : {test.name(), test.scene, fs::path(test.scene).replace_extension().string(),
                                     golden_path(test.scene, test.frame).string()}) {
      if (whole ? known == wanted : known.ends_with('/' + wanted)) found.insert(&test);
    }
  }
  return found;
}

Tests named_tests(const Results& results, const std::string& name) {
  Tests found = tests_called(results, name, true);
  if (found.empty()) found = tests_called(results, name, false);
  if (found.empty()) {
    std::vector<std::string> known;
    for (const TestResult& test : results.tests)
      known.insert(known.end(), {test.name(), fs::path(test.scene).stem().string()});
    const auto nearest = nearest_word(name, known);
    fail_input("the results have no test called \"{}\"; {}", name,
               nearest ? fmt::format("did you mean \"{}\"?", *nearest) : "the report gives the names");
  }
  for (const TestResult* test : found) {
    if (test->scene != (*found.begin())->scene) {
      fail_input("\"{}\" could be {} or {}; give the whole name", name, (*found.begin())->name(), test->name());
    }
    if (test->status != Status::ok && !test->approvable()) {
      fail_input("{} has no image to approve, because: {}", test->name(), test->message);
    }
  }
  return found;
}

void check_approval(const fs::path& folder, const TestResult& test) {
  if (std::error_code error; !fs::is_regular_file(test.scene, error) || !may_be_scene(test.scene)) {
    fail_input("{}: there is no such scene here; run `approve` from the folder that `test` was run from", test.scene);
  }
  writable_golden(test.scene, test.frame);
  const std::string png = read_result_image(folder, test.actual);
  const std::string name = (folder / test.actual).string();
  decode_image(png, name);
  read_golden_record(png, name);
}

}  // namespace

std::vector<fs::path> approve(const fs::path& folder, const std::vector<std::string>& names) {
  const Results results = read_results(folder);
  Tests chosen;
  for (const std::string& name : names) chosen.merge(named_tests(results, name));
  for (const TestResult& test : results.tests) {
    if (!names.empty() || test.status == Status::ok) continue;
    if (!test.approvable()) log_warning(fmt::format("{} ended in an error, and has no image to approve", test.name()));
    chosen.insert(&test);
  }
  std::erase_if(chosen, [](const TestResult* test) { return !test->approvable(); });
  for (const TestResult* test : chosen) check_approval(folder, *test);
  std::vector<fs::path> goldens;
  for (const TestResult* test : chosen) {
    write_file(goldens.emplace_back(writable_golden(test->scene, test->frame)),
               read_result_image(folder, test->actual));
  }
  return goldens;
}

}  // namespace tessera
