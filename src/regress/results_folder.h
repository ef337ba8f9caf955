#pragma once

#include "core/files.h"
#include "regress/results.h"

namespace tessera {

/// Whether `test` has written its results there.
bool holds_results(const fs::path& folder);

Results read_results(const fs::path& folder);

/// The bytes of an image that the folder's results name. A link out of the folder is bad input.
std::string read_result_image(const fs::path& folder, const std::string& image);

/// A results folder being written. A second run into the same folder waits for the first.
class ResultsFolder {
 public:
  /// Removes the last run's files and no others. Another program's file under one of our names is bad input.
  explicit ResultsFolder(fs::path path);
  ResultsFolder(const ResultsFolder&) = delete;
  ResultsFolder& operator=(const ResultsFolder&) = delete;
  ~ResultsFolder();

  /// Returns the image's path within the folder. It may be called from any thread.
  std::string add_image(const TestResult& test, std::string_view role, std::string_view png) const;

  /// Writes the reports. Under GitHub Actions it also adds to the job's summary.
  void finish(const Results& results) const;

  const fs::path& path() const { return path_; }

 private:
  fs::path path_;
  int lock_ = -1;
};

}  // namespace tessera
