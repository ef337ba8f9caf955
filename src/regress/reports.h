#pragma once

#include "core/files.h"
#include "regress/results.h"

namespace tessera {

/// A page that needs nothing but the images beside it.
std::string html_report(const Results& results);

/// A test suite for each scene, and a test case for each golden.
std::string junit_report(const Results& results);

/// Under GitHub Actions, annotates the scenes that fail and adds to the job's summary. Elsewhere it does nothing.
void report_to_github(const Results& results);

/// Tells, on standard error, of each test that did not simply pass, and what to do next.
void log_results(const Results& results, const fs::path& folder);

}  // namespace tessera
