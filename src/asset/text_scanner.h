#pragma once

#include <fast_float/fast_float.h>

#include <limits>
#include <optional>
#include <string>
#include <string_view>

#include "asset/mapped_file.h"

namespace tessera {

/// Reads words and numbers from lines of text, as any system saves it: with a byte-order mark, in UTF-16, and with
/// any line ending. A backslash at the end of a line continues it, and "#" starts a comment.
class TextScanner {
 public:
  /// `name` is what messages call the text, and `file` the mapping that holds it, if any.
  TextScanner(std::string_view text, std::string name, const MappedFile* file = nullptr);
  TextScanner(const TextScanner&) = delete;
  TextScanner& operator=(const TextScanner&) = delete;

  /// Moves on to the next word, on whatever line. Returns false at the end of the text.
  bool find_word();

  /// Skips blanks, and tells whether the line has another word.
  bool more_on_line() {
    while (next_ != end_ && ((is_space(*next_) && !is_line_end(*next_)) || (*next_ == '\\' && skip_continuation())))
      ++next_;
    return next_ != end_ && !is_line_end(*next_) && *next_ != '#';
  }

  /// Empty at the end of the line.
  std::string_view word() {
    const bool found = more_on_line();
    const char* start = next_;
    while (found && next_ != end_ && !is_space(*next_)) ++next_;
    return {start, static_cast<size_t>(next_ - start)};
  }

  /// The rest of the line, with no blanks round it. "#" and "\" are part of it, as names hold those too.
  std::string_view rest_of_line();

  /// Takes the next word only if it is a number.
  std::optional<double> optional_number() {
    double value = 0;
    if (!more_on_line()) return std::nullopt;
    const auto [stop, error] = fast_float::from_chars(next_ + (*next_ == '+' ? 1 : 0), end_, value);
    if (error != std::errc() || !ends_word(stop)) return std::nullopt;
    if (stop != end_ && *stop == '#' && stop[-1] == '.') {
      word();  // Older Windows programs print NaN and infinity as "1.#QNAN", "-1.#IND" and "1.#INF".
      return std::numeric_limits<double>::quiet_NaN();
    }
    next_ = stop;
    return value;
  }

  double number() {
    const std::optional<double> value = optional_number();
    if (!value) expected("a number");
    return *value;
  }

  /// Digits with an optional sign, right at the cursor.
  int64_t integer() {
    const bool negative = take('-');
    if (!negative) take('+');
    const char* start = next_;
    int64_t value = 0;
    for (; next_ != end_ && *next_ >= '0' && *next_ <= '9' && next_ - start < 18; ++next_) {
      value = 10 * value + (*next_ - '0');
    }
    if (next_ == start) expected("a whole number");
    return negative ? -value : value;
  }

  bool take(char letter) {
    const bool found = next_ != end_ && *next_ == letter;
    next_ += found ? 1 : 0;
    return found;
  }

  bool at_word_end() const { return ends_word(next_); }
  std::string_view remaining() const { return {next_, static_cast<size_t>(end_ - next_)}; }

  /// These give the line's number.
  [[noreturn]] void fail(std::string_view cause) const;
  [[noreturn]] void expected(std::string_view what);

 private:
  static bool is_line_end(char letter) { return letter == '\n' || letter == '\r'; }
  static bool is_space(char letter) { return static_cast<unsigned char>(letter) <= ' '; }
  bool ends_word(const char* at) const { return at == end_ || is_space(*at) || *at == '#' || *at == '\\'; }
  bool skip_continuation();

  std::string converted_;
  std::string name_;
  const MappedFile* file_;
  const char* start_;
  const char* noted_;
  const char* next_;
  const char* end_;
};

/// Whether the bytes start with the byte-order mark of UTF-16.
inline bool is_utf16(std::string_view bytes) { return bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF"); }
std::string utf8_of_utf16(std::string_view bytes);

/// `lower` must be in lower case.
bool same_word(std::string_view word, std::string_view lower);

}  // namespace tessera
