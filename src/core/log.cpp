#include "core/log.h"

#include <algorithm>
#include <cstdio>
#include <mutex>
#include <unordered_set>

#include "core/text.h"
#include "core/utf8.h"

namespace tessera {
namespace {

constexpr std::string_view erase_line = "\r\033[K";
constexpr size_t remembered_warnings = 1000;

std::mutex mutex;
std::string status_line;

void put(const std::string& text) { std::fwrite(text.data(), 1, text.size(), stderr); }

}  // namespace

void log_line(std::string_view text) {
  // Messages quote users' files, which must not be able to drive the terminal, or break a reader of UTF-8.
  std::string line;
  while (!text.empty()) {
    const size_t length = text[0] == '\n' || text[0] == '\t' ? 1 : character_length(text);
    line += length > 0 ? text.substr(0, length) : "?";
    text.remove_prefix(std::max<size_t>(length, 1));
  }
  const std::lock_guard lock(mutex);
  put(std::string(status_line.empty() ? "" : erase_line) + line + '\n' + status_line);
}

void log_warning(const std::string& text) {
  static std::unordered_set<std::string> given;
  {
    const std::lock_guard lock(mutex);
    if (given.size() >= remembered_warnings) given.clear();
    if (!given.insert(text).second) return;
  }
  log_line("warning: " + text);
}

void log_error(std::string_view text) {
  for (const std::string_view line : split(text, '\n')) {
    if (!line.empty()) log_line((line.front() == ' ' ? "" : "error: ") + std::string(line));
  }
}

void set_status_line(std::string text) {
  const std::lock_guard lock(mutex);
  if (text.empty() && status_line.empty()) return;
  status_line = std::move(text);
  put(std::string(erase_line) + status_line);
}

}  // namespace tessera
