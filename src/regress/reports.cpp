#include "regress/reports.h"

#include <algorithm>
#include <cstdlib>
#include <fstream>

#include "core/log.h"
#include "core/text.h"
#include "regress/escape.h"

namespace tessera {

std::string_view report_file(std::string_view name);

namespace {

constexpr size_t most_listed = 50;

std::string junit_case(const TestResult& test) {
  const std::string start = fmt::format(R"(    <testcase classname="{}" name="{}" file="{}" time="{:.3f}")",
                                        escape_xml(fs::path(test.scene).replace_extension().string()),
                                        escape_xml(test.name()), escape_xml(test.scene), test.seconds);
  if (test.status == Status::ok) return start + "/>\n";
  return fmt::format("{0}>\n      <{1} type=\"{2}\" message=\"{3}\">{4}</{1}>\n    </testcase>\n", start,
                     test.outcome == Outcome::error ? "error" : "failure", outcome_name(test.outcome),
                     escape_xml(test.message), escape_xml(test.explanation()));
}

std::string junit_totals(std::span<const TestResult> tests) {
  const auto count = [&](Outcome outcome) { return std::ranges::count(tests, outcome, &TestResult::outcome); };
  double seconds = 0;
  for (const TestResult& test : tests) seconds += test.seconds;
  return fmt::format(R"(tests="{}" failures="{}" errors="{}" time="{:.3f}")", tests.size(),
                     count(Outcome::failed) + count(Outcome::missing), count(Outcome::error), seconds);
}

}  // namespace

std::string html_report(const Results& results) {
  // Inside a script element, only "<" can end the text.
  std::string data;
  for (const char c : results_json(results)) data += c == '<' ? std::string_view("\\u003c") : std::string_view(&c, 1);
  std::string page(report_file("report.html"));
  // The data go in last, so that nothing in them is taken for a mark.
  for (const auto& [mark, text] :
       {std::pair<std::string_view, std::string_view>("/* report.css */", report_file("report.css")),
        {"/* viewer.js */", report_file("viewer.js")},
        {"/* report.js */", report_file("report.js")},
        {"/* results.json */", data}}) {
    page.replace(page.find(mark), mark.size(), text);
  }
  return page;
}

std::string junit_report(const Results& results) {
  std::string xml =
      fmt::format("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"tessera results\" {}>\n",
                  junit_totals(results.tests));
  for (auto first = results.tests.begin(); first != results.tests.end();) {
    const auto end =
        std::find_if(first, results.tests.end(), [&](const TestResult& test) { return test.scene != first->scene; });
    xml += fmt::format("  <testsuite name=\"{}\" {}>\n", escape_xml(first->scene), junit_totals({first, end}));
    for (; first != end; ++first) xml += junit_case(*first);
    xml += "  </testsuite>\n";
  }
  return xml + "</testsuites>\n";
}

void report_to_github(const Results& results) {
  const char* actions = std::getenv("GITHUB_ACTIONS");
  if (actions == nullptr || std::string_view(actions) != "true") return;
  std::string summary = fmt::format("### tessera: {}\n\n", results.summary());
  size_t failures = 0;
  for (const TestResult& test : results.tests) {
    if (test.status == Status::ok || ++failures > most_listed) continue;
    // The runner reads commands from standard error too, and standard output may be holding JSON.
    log_line(fmt::format("::error file={},title={}::{}", escape_annotation(test.scene, true),
                         escape_annotation(test.name(), true), escape_annotation(test.explanation(), false)));
    if (failures == 1) summary += "| test | outcome | what changed |\n|---|---|---|\n";
    summary += fmt::format("| {} | {} | {} |\n", escape_markdown(test.name()), outcome_name(test.outcome),
                           escape_markdown(test.explanation()));
  }
  if (failures > most_listed)
    summary += fmt::format("\nThe report lists {} more.\n", with_commas(failures - most_listed));
  if (!results.stale.empty()) summary += fmt::format("\n{}.\n", counted(results.stale.size(), "stale golden"));
  const char* file = std::getenv("GITHUB_STEP_SUMMARY");
  if (file != nullptr && !(std::ofstream(file, std::ios::app) << summary << std::endl)) {
    log_warning(fmt::format("{}: cannot add to the job's summary", file));
  }
}

void log_results(const Results& results, const fs::path& folder) {
  for (const TestResult& test : results.tests) {
    if (test.outcome == Outcome::passed) continue;
    // Every line starts with our own text, because CI systems obey some lines that start otherwise.
    const std::string explanation = test.explanation();
    std::string lead = fmt::format("{}: {}:", outcome_name(test.outcome), printable(test.name()));
    for (const std::string_view line : split(explanation, '\n')) {
      log_line(fmt::format("{} {}", std::exchange(lead, "  -"), printable(line)));
    }
  }
  for (const std::string& golden : results.stale) log_line(fmt::format("stale: {}", printable(golden)));
  if (!results.stale.empty()) log_line("No scene draws the stale goldens; `tessera test --prune` deletes them.");
  log_line(results.summary());
  if (results.status() == Status::ok) return;
  log_line(fmt::format("Review {}", printable((folder / "index.html").string())));
  if (std::ranges::any_of(results.tests, &TestResult::approvable)) {
    log_line(fmt::format("Accept the new images with: tessera approve{}",
                         folder == "test-results" ? "" : fmt::format(" --results {}", shell_word(folder.string()))));
  }
}

}  // namespace tessera
