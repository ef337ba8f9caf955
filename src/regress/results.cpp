#include "regress/results.h"

#include <cmath>
#include <nlohmann/json.hpp>

#include "core/text.h"
#include "image/comparison_json.h"
#include "regress/paths.h"

namespace tessera {
namespace {

using Json = nlohmann::ordered_json;

constexpr int format_version = 1;
constexpr std::array outcomes{Outcome::passed, Outcome::failed, Outcome::missing, Outcome::error, Outcome::updated};

Json test_json(const TestResult& test) {
  Json images = Json::object();
  for (const auto& [key, field] : result_images) {
    if (!(test.*field).empty()) images[key] = test.*field;
  }
  return {{"name", test.name()},
          {"index", test.index},
          {"scene", test.scene},
          {"frame", test.frame},
          {"golden", golden_path(test.scene, test.frame).string()},
          {"outcome", outcome_name(test.outcome)},
          {"exit_status", static_cast<int>(test.status)},
          {"message", test.message},
          {"details", test.details},
          {"comparison", test.comparison ? comparison_json(*test.comparison) : Json()},
          {"images", images},
          {"seconds", std::round(test.seconds * 1e4) / 1e4}};
}

TestResult parse_test(const Json& json, const std::string& name) {
  TestResult test{.index = whole_number(json.at("index")),
                  .scene = json.at("scene"),
                  .frame = json.at("frame"),
                  .status = static_cast<Status>(std::min<uint64_t>(whole_number(json.at("exit_status")), 3)),
                  .message = json.at("message"),
                  .details = json.at("details"),
                  .seconds = json.at("seconds")};
  const auto expect = [&](bool right, const char* key) {
    if (!right)
      fail_input("{}: \"{}\" of {} is not as tessera wrote it; run `tessera test` again", name, key, test.name());
  };
  for (const Outcome outcome : outcomes) {
    if (json.at("outcome") == outcome_name(outcome)) test.outcome = outcome;
  }
  expect((test.status == Status::ok) == (test.outcome >= Outcome::updated), "outcome");
  expect(test.scene.find('\0') == std::string::npos && extension_of(test.scene) == ".json", "scene");
  expect(json.at("golden") == golden_path(test.scene, test.frame).string(), "golden");
  if (!json.at("comparison").is_null()) test.comparison = comparison_from_json(json.at("comparison"));
  for (const auto& [key, field] : result_images) {
    test.*field = json.at("images").value(key, "");
    expect((test.*field).empty() || is_result_image(test.*field), key);
  }
  return test;
}

}  // namespace

std::string TestResult::name() const {
  const fs::path stem = fs::path(scene).replace_extension();
  return (frame.empty() ? stem : stem / frame).string();
}

std::string TestResult::explanation() const {
  return details.empty() ? message : fmt::format("{}\n{}", message, join(details, "\n"));
}

size_t Results::count(Outcome outcome) const { return std::ranges::count(tests, outcome, &TestResult::outcome); }

Status Results::status() const {
  Status worst = Status::ok;
  for (const TestResult& test : tests) worst = std::max(worst, test.status);
  return worst;
}

std::string Results::summary() const {
  std::vector<std::string> parts;
  for (const Outcome outcome : outcomes) {
    const size_t found = count(outcome);
    if (found == 0 && outcome != Outcome::passed) continue;
    parts.push_back(outcome == Outcome::error ? counted(found, "error")
                                              : fmt::format("{} {}", with_commas(found), outcome_name(outcome)));
  }
  return join(parts, ", ");
}

std::string outcome_name(Outcome outcome) {
  return std::array{"failed", "error", "missing", "updated", "passed"}.at(static_cast<size_t>(outcome));
}

std::string results_json(const Results& results) {
  Json counts;
  for (const Outcome outcome : outcomes) counts[outcome_name(outcome)] = results.count(outcome);
  Json tests = Json::array();
  for (const TestResult& test : results.tests) tests.push_back(test_json(test));
  return json_text({{"format", "tessera results"},
                    {"version", format_version},
                    {"passed", results.status() == Status::ok},
                    {"counts", counts},
                    {"renderer", results.renderer},
                    {"shard",
                     {{"index", results.shard},
                      {"count", results.shards},
                      {"suite", results.suite},
                      {"suite_size", results.suite_size}}},
                    {"stale", results.stale},
                    {"tests", std::move(tests)}});
}

Results parse_results(std::string_view text, const std::string& name) {
  try {
    const Json root = parse_shallow_json(text);
    if (const uint64_t version = whole_number(root.at("version")); version > format_version) {
      fail_input("{}: it has version {}, but this tessera reads up to {}; upgrade tessera", name, version,
                 format_version);
    }
    const Json& shard = root.at("shard");
    const auto small = [&](const char* key) {
      return static_cast<int>(std::min<uint64_t>(whole_number(shard.at(key)), INT32_MAX));
    };
    Results results{.renderer = root.at("renderer"),
                    .shard = small("index"),
                    .shards = small("count"),
                    .suite = shard.at("suite"),
                    .suite_size = whole_number(shard.at("suite_size")),
                    .stale = root.at("stale")};
    for (const Json& test : root.at("tests")) results.tests.push_back(parse_test(test, name));
    return results;
  } catch (const Json::exception&) {
    fail_input("{}: it is damaged, or not the results of `tessera test`; download it or run the tests again", name);
  }
}

bool is_result_image(std::string_view path) {
  // images/WORDS.ROLE.DIGEST.png
  constexpr std::string_view folder = "images/";
  if (!path.starts_with(folder)) return false;
  const std::vector<std::string_view> parts = split(path.substr(folder.size()), '.');
  const auto plain = [](char c) { return (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') || c == '-'; };
  return parts.size() == 4 && std::ranges::all_of(parts[0], plain) &&
         std::ranges::any_of(result_images, [&](const auto& field) { return parts[1] == field.first; }) &&
         parts[2].size() == 16 && std::ranges::all_of(parts[2], plain) && parts[3] == "png";
}

}  // namespace tessera
