#include "regress/results_folder.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <array>

#include "core/limits.h"
#include "core/log.h"
#include "core/text.h"
#include "regress/paths.h"
#include "regress/reports.h"

namespace tessera {
namespace {

struct Report {
  const char* file;
  std::string (*write)(const Results&);
};

/// results.json is written last, so that it is there only once all that it names is.
constexpr std::array reports{Report{"index.html", html_report}, Report{"junit.xml", junit_report},
                             Report{"results.json", results_json}};

/// Each report says this near its start.
bool is_ours(const fs::path& file) { return start_of(file).find("tessera results") != std::string::npos; }

void remove_earlier_run(const fs::path& folder) {
  std::error_code error;
  for (auto report = reports.rbegin(); report != reports.rend(); ++report) fs::remove(folder / report->file, error);
  for (const fs::directory_entry& entry : fs::directory_iterator(folder / "images", error)) {
    if (is_result_image((fs::path("images") / entry.path().filename()).string())) fs::remove(entry, error);
  }
}

}  // namespace

bool holds_results(const fs::path& folder) { return is_ours(folder / "results.json"); }

Results read_results(const fs::path& folder) {
  const fs::path file = folder / "results.json";
  if (std::error_code error; !fs::is_regular_file(file, error)) {
    fail_input("{}: there are no results in it; run `tessera test` first, or name the folder that it wrote",
               folder.string());
  }
  return parse_results(read_file(file, limits::scene_bytes), file.string());
}

std::string read_result_image(const fs::path& folder, const std::string& image) {
  const fs::path file = folder / image;
  if (std::error_code error; !is_within(file, folder) || !fs::is_regular_file(file, error)) {
    fail_input("{}: it is missing, or is no file of that results folder; copy the whole folder again", file.string());
  }
  return read_file(file, limits::image_file_bytes);
}

ResultsFolder::ResultsFolder(fs::path path) : path_(std::move(path)) {
  for (const Report& report : reports) {
    const fs::path file = path_ / report.file;
    if (!start_of(file).empty() && !is_ours(file)) {
      fail_input("{}: tessera did not write this, and will not replace it; put the results in another folder",
                 file.string());
    }
  }
  std::error_code error;
  fs::create_directories(path_, error);
  lock_ = open(path_.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (lock_ < 0 || access(path_.c_str(), W_OK) != 0) {
    const std::string cause = (error ? error : std::error_code(errno, std::generic_category())).message();
    close(lock_);
    fail_environment("{}: cannot write the results there: {}; choose a place that you can write to", path_.string(),
                     lowercase(cause));
  }
  if (flock(lock_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    log_line(fmt::format("waiting for another run that is writing {}", path_.string()));
    flock(lock_, LOCK_EX);
  }
  remove_earlier_run(path_);
}

ResultsFolder::~ResultsFolder() { close(lock_); }

std::string ResultsFolder::add_image(const TestResult& test, std::string_view role, std::string_view png) const {
  constexpr size_t longest = 60;
  std::string words;
  for (const char c : lowercase(test.name())) {
    const bool plain = (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9');
    if (plain || (!words.empty() && words.back() != '-')) words += plain ? c : '-';
  }
  words.erase(0, words.size() - std::min(words.size(), longest));
  // With its content in its name, an image cannot be mistaken for that of another test, run or shard.
  std::string image = fmt::format("images/{}.{}.{}.png", words, role, digest(png));
  write_file(path_ / image, png);
  return image;
}

void ResultsFolder::finish(const Results& results) const {
  for (const Report& report : reports) write_file(path_ / report.file, report.write(results));
  report_to_github(results);
}

}  // namespace tessera
