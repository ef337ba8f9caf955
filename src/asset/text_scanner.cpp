#include "asset/text_scanner.h"

#include <algorithm>
#include <utility>

#include "asset/import_job.h"
#include "core/error.h"
#include "core/text.h"

namespace tessera {

std::string utf8_of_utf16(std::string_view bytes) {
  const size_t high = bytes[0] == '\xFE' ? 0 : 1;
  const auto unit = [&](size_t at) {
    return 256U * static_cast<uint8_t>(bytes[at + high]) + static_cast<uint8_t>(bytes[at + 1 - high]);
  };
  std::string text;
  for (size_t i = 2; i + 1 < bytes.size(); i += 2) {
    uint32_t code = unit(i);
    if (code >> 10U == 0x36 && i + 3 < bytes.size()) code = 0x10000 + (code % 1024 << 10U) + unit(i += 2) % 1024;
    const unsigned tail = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    text += static_cast<char>(tail == 0 ? code : 0xFF80U >> tail | code >> 6 * tail);
    for (unsigned rest = tail; rest-- > 0;) text += static_cast<char>(0x80U | (code >> 6 * rest) % 64);
  }
  return text;
}

TextScanner::TextScanner(std::string_view text, std::string name, const MappedFile* file)
    : name_(std::move(name)), file_(file) {
  if (is_utf16(text)) text = converted_ = utf8_of_utf16(text);
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  start_ = noted_ = next_ = text.data();
  end_ = start_ + text.size();
}

bool TextScanner::find_word() {
  if (file_ != nullptr && next_ - noted_ > 1 << 20) file_->note_read(next_ - std::exchange(noted_, next_));
  while (next_ != end_) {
    if (*next_ == '#') {
      next_ = std::find_if(next_, end_, is_line_end);
    } else if (is_space(*next_) || (*next_ == '\\' && skip_continuation())) {
      ++next_;
    } else {
      return true;
    }
  }
  return false;
}

/// Leaves the cursor on the last character of the line break.
bool TextScanner::skip_continuation() {
  const char* at = next_ + 1;
  while (at != end_ && (*at == ' ' || *at == '\t')) ++at;
  if (at == end_ || !is_line_end(*at)) return false;
  next_ = *at == '\r' && at + 1 != end_ && at[1] == '\n' ? at + 1 : at;
  return true;
}

std::string_view TextScanner::rest_of_line() {
  const char* start = next_;
  next_ = std::find_if(next_, end_, is_line_end);
  return trim({start, static_cast<size_t>(next_ - start)});
}

void TextScanner::fail(std::string_view cause) const {
  const auto line = 1 + std::max(std::count(start_, next_, '\n'), std::count(start_, next_, '\r'));
  fail_input("{}:{}: {}; copy or export the file again", name_, line, cause);
}

void TextScanner::expected(std::string_view what) {
  const std::string_view found = word();
  if (next_ == end_) fail(fmt::format("the file is cut short where {} should be", what));
  if (found.empty()) fail(fmt::format("the line ends where {} should be", what));
  fail(fmt::format("expected {}, but found \"{}\"{}", what, excerpt(found),
                   found.find(',') == std::string_view::npos ? "" : " (decimals need a point, not a comma)"));
}

bool same_word(std::string_view word, std::string_view lower) {
  return word == lower || (word.size() == lower.size() && lowercase(word) == lower);
}

}  // namespace tessera
