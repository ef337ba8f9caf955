#include "asset/import_job.h"

#include <algorithm>
#include <charconv>
#include <numeric>

#include "core/error.h"
#include "core/files.h"
#include "core/limits.h"
#include "core/log.h"
#include "core/text.h"

namespace tessera {
namespace {

/// Absolute and with links resolved, or empty if there is no such file.
fs::path resolved(const fs::path& path) {
  std::error_code error;
  return fs::canonical(path.empty() ? "." : path, error);
}

}  // namespace

ImportJob::ImportJob(const fs::path& path, ImportOptions options, std::string_view bytes, const MappedFile* file)
    : path_(path), name_(path.string()), options_(std::move(options)), bytes_(bytes), file_(file), sources_{path} {
  allowed_.push_back(resolved(path.parent_path()));
  for (const fs::path& folder : options_.allowed_folders) allowed_.push_back(resolved(folder));
  std::erase(allowed_, fs::path());
}

bool ImportJob::is_allowed(const fs::path& resolved) const {
  return std::ranges::any_of(allowed_, [&](const fs::path& folder) {
    return std::mismatch(folder.begin(), folder.end(), resolved.begin(), resolved.end()).first == folder.end();
  });
}

fs::path ImportJob::match_case(const fs::path& folder, const fs::path& relative) {
  fs::path path = folder;
  for (const fs::path& step : relative) {
    std::error_code error;
    if (fs::exists(path / step, error)) {
      path /= step;
      continue;
    }
    const auto [listing, is_new] = listings_.try_emplace(path);
    for (auto entry = is_new ? fs::directory_iterator(path.empty() ? "." : path, error) : fs::directory_iterator();
         entry != fs::directory_iterator(); entry.increment(error)) {
      const std::string name = entry->path().filename().string();
      std::string& known = listing->second[lowercase(name)];
      known = std::max(known, name);
    }
    const auto match = listing->second.find(lowercase(step.string()));
    if (match == listing->second.end()) return {};
    path /= match->second;
  }
  return path;
}

Located ImportJob::locate(std::string_view reference, const fs::path& folder) {
  constexpr size_t longest_path = 4096;
  std::string text(reference.starts_with("file://") ? reference.substr(7) : reference);
  if (text.find("://") != std::string::npos) {
    return {.problem = "it is on a network, and nothing is fetched; save it beside the model and refer to that copy"};
  }
  if (text.empty() || text.size() > longest_path || text.find('\0') != std::string::npos) {
    return {.problem = "that is not a file name"};
  }
  check_time();
  std::ranges::replace(text, '\\', '/');
  sources_.insert(folder / text);

  // The whole path comes first. Its ever shorter ends then find a file that has moved along with the model.
  fs::path outside;
  for (size_t start = 0; start < text.size(); start = std::min(text.find('/', start), text.size()) + 1) {
    if (start > 0 && text[start] == '/') continue;
    for (const fs::path& base : {folder, path_.parent_path()}) {
      const fs::path candidate = match_case(base, text.substr(start));
      const fs::path real = candidate.empty() ? candidate : resolved(candidate);
      if (std::error_code error; !fs::is_regular_file(real, error)) continue;
      if (is_allowed(real)) {
        sources_.insert(candidate);
        return {.path = candidate};
      }
      if (outside.empty()) outside = real;
    }
    // A file that is really there, but out of bounds, must not be swapped for another of the same name.
    if (!outside.empty() && fs::path(text).is_relative()) break;
  }
  if (outside.empty()) return {.problem = "there is no such file; put it beside the model"};
  return {.problem = fmt::format("it lies outside the folders that a model may read from; allow it with --allow-dir {}",
                                 outside.parent_path().string()),
          .refused = true};
}

Located ImportJob::locate_uri(std::string_view uri) {
  const std::string decoded = percent_decoded(uri);
  Located found = locate(decoded, path_.parent_path());
  if (!found.path.empty() || decoded == uri) return found;
  // Some exporters write a name such as "100%25.png" as it is.
  Located literal = locate(uri, path_.parent_path());
  return literal.path.empty() ? found : literal;
}

void ImportJob::leave_out(std::string_view kind, std::string_view reference, std::string_view problem) {
  std::string message = fmt::format("{}: the {} \"{}\" is missing: {}", name_, kind, excerpt(reference), problem);
  if (missing_set_.insert(message).second) missing_.push_back(std::move(message));
}

void ImportJob::adopt(const std::vector<fs::path>& sources, const std::vector<std::string>& missing) {
  sources_.insert(sources.begin(), sources.end());
  missing_.insert(missing_.end(), missing.begin(), missing.end());
}

void ImportJob::warn(std::string_view text) const { log_warning(fmt::format("{}: {}", name_, text)); }

void ImportJob::count(std::atomic<uint64_t>& total, uint64_t added, int64_t limit, std::string_view noun) const {
  if (added > static_cast<uint64_t>(limit) || (total += added) > static_cast<uint64_t>(limit)) {
    fail_input("{}: it has more than the limit of {} {}; simplify the model or split it", name_, with_commas(limit),
               noun);
  }
}

void ImportJob::count_geometry(uint64_t vertices, uint64_t primitives) {
  count(vertices_, vertices, limits::model_vertices, "vertices");
  count(primitives_, primitives, limits::model_triangles, "triangles, lines and points");
}

void ImportJob::count_texture_bytes(uint64_t bytes) {
  if ((texture_bytes_ += bytes) <= limits::model_texture_bytes) return;
  fail_input("{}: its textures take more than the limit of {} MB when decoded; make them smaller", name_,
             limits::model_texture_bytes >> 20U);
}

void ImportJob::count_parts(uint64_t parts) { count(parts_, parts, limits::model_parts, "placed meshes"); }

void ImportJob::count_array_bytes(uint64_t bytes) {
  count(array_bytes_, bytes, limits::model_array_bytes, "bytes of unpacked arrays");
}

double ImportJob::seconds_left() const {
  return options_.time_limit_seconds - std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
}

void ImportJob::check_time() const {
  if (seconds_left() > 0) return;
  fail_input("{}: importing it passed the time limit of {} s; the file may be damaged, or else needs a longer limit",
             name_, format_number(options_.time_limit_seconds));
}

size_t ImportJob::choose(std::string_view noun, const std::string& wanted,
                         const std::vector<std::string>& names) const {
  if (const auto named = std::ranges::find(names, wanted); named != names.end()) return named - names.begin();
  if (const auto number = parse_integer(wanted); number && *number >= 0 && *number < std::ssize(names)) return *number;
  if (names.empty()) fail_input("{}: it has no {}s, so \"{}\" cannot be chosen; leave that out", name_, noun, wanted);
  std::vector<std::string> choices;
  for (size_t i = 0; i < std::min<size_t>(names.size(), 30); ++i) {
    choices.push_back(names[i].empty() ? std::to_string(i) : fmt::format("{} \"{}\"", i, excerpt(names[i])));
  }
  if (choices.size() < names.size()) choices.emplace_back("...");
  fail_input("{}: it has no {} \"{}\"; give the name or number of one of: {}", name_, noun, wanted,
             join(choices, ", "));
}

std::vector<size_t> ImportJob::choose_clips(const std::vector<std::string>& names) const {
  const std::string& wanted = options_.clip;
  if (wanted == "none" || (wanted.empty() && names.empty())) return {};
  if (wanted != "all") return {wanted.empty() ? 0 : choose("clip", wanted, names)};
  std::vector<size_t> all(names.size());
  std::iota(all.begin(), all.end(), 0);
  return all;
}

std::string excerpt(std::string_view text) {
  size_t length = std::min<size_t>(text.size(), 160);
  if (length == text.size()) return std::string(text);
  while (length > 0 && (static_cast<unsigned char>(text[length]) & 0xC0U) == 0x80U) --length;
  return std::string(text.substr(0, length)) + "...";
}

std::string percent_decoded(std::string_view uri) {
  std::string text;
  for (size_t i = 0; i < uri.size(); ++i) {
    unsigned char byte = 0;
    const char* digits = uri.data() + i + 1;
    const bool escape =
        uri[i] == '%' && i + 2 < uri.size() && std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
    text += escape ? static_cast<char>(byte) : uri[i];
    if (escape) i += 2;
  }
  return text;
}

}  // namespace tessera
