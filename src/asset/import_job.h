#pragma once

#include <chrono>
#include <map>
#include <set>

#include "asset/mapped_file.h"
#include "asset/model.h"

namespace tessera {

/// The outcome of looking for a file that a model refers to.
struct Located {
  std::filesystem::path path;  ///< Empty if it cannot be used.
  std::string problem;         ///< Then the cause and the mend.
  bool refused = false;        ///< It exists, but outside the allowed folders.
};

/// One import in progress: the file, what else it may read, and how much of each limit it has used.
class ImportJob {
 public:
  /// `bytes` stand for the file's content, and must outlive the job. `file` is the mapping that holds them, if any.
  ImportJob(const std::filesystem::path& path, ImportOptions options, std::string_view bytes,
            const MappedFile* file = nullptr);

  const std::filesystem::path& path() const { return path_; }
  const std::string& name() const { return name_; }
  const ImportOptions& options() const { return options_; }
  std::string_view bytes() const { return bytes_; }
  const MappedFile* file() const { return file_; }

  /// Finds a file named in one that lies in `folder`, within the allowed folders. Backslashes, another letter case and
  /// a path from the author's machine are understood.
  Located locate(std::string_view reference, const std::filesystem::path& folder);

  /// The same for a URI in the model itself, which may be percent-encoded.
  Located locate_uri(std::string_view uri);

  /// Notes that the model is drawn without a file. `kind` is a noun such as "texture".
  void leave_out(std::string_view kind, std::string_view reference, std::string_view problem);
  void warn(std::string_view text) const;

  /// These fail once a total passes its limit. Call them before taking the memory, from any thread.
  void count_geometry(uint64_t vertices, uint64_t primitives);
  void count_texture_bytes(uint64_t bytes);
  void count_parts(uint64_t parts);
  void count_array_bytes(uint64_t bytes);

  /// Fails once the import has run past its time limit.
  void check_time() const;
  double seconds_left() const;

  /// The number of the entry that `wanted` names or numbers. `noun` is "scene" or "clip".
  size_t choose(std::string_view noun, const std::string& wanted, const std::vector<std::string>& names) const;
  /// The numbers of the clips that the options ask for.
  std::vector<size_t> choose_clips(const std::vector<std::string>& names) const;

  /// Takes over what the import worker noted.
  void adopt(const std::vector<std::filesystem::path>& sources, const std::vector<std::string>& missing);

  const std::vector<std::string>& missing() const { return missing_; }
  std::vector<std::filesystem::path> sources() const { return {sources_.begin(), sources_.end()}; }

 private:
  bool is_allowed(const std::filesystem::path& resolved) const;
  std::filesystem::path match_case(const std::filesystem::path& folder, const std::filesystem::path& relative);
  void count(std::atomic<uint64_t>& total, uint64_t added, int64_t limit, std::string_view noun) const;

  std::filesystem::path path_;
  std::string name_;
  ImportOptions options_;
  std::string_view bytes_;
  const MappedFile* file_;
  std::vector<std::filesystem::path> allowed_;
  std::map<std::filesystem::path, std::map<std::string, std::string>> listings_;  ///< Lower-case names to real ones.
  std::set<std::filesystem::path> sources_;
  std::vector<std::string> missing_;
  std::set<std::string> missing_set_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::atomic<uint64_t> vertices_ = 0;
  std::atomic<uint64_t> primitives_ = 0;
  std::atomic<uint64_t> texture_bytes_ = 0;
  std::atomic<uint64_t> parts_ = 0;
  std::atomic<uint64_t> array_bytes_ = 0;
};

/// Text from a file, cut to a length that suits a message.
std::string excerpt(std::string_view text);

/// Replaces escapes such as "%20".
std::string percent_decoded(std::string_view uri);

}  // namespace tessera
