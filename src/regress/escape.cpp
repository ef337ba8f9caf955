#include "regress/escape.h"

#include <fmt/core.h>

#include <bit>
#include <cstdint>

namespace tessera {
namespace {

/// The length of the character that starts the text, or 0 for a control character, broken UTF-8 or what XML forbids.
size_t character_length(std::string_view text) {
  const auto lead = static_cast<uint8_t>(text[0]);
  const size_t length = std::countl_one(lead);
  if (length == 0) return lead >= ' ' && lead != 0x7f ? 1 : 0;
  if (length == 1 || length > 4 || length > text.size()) return 0;
  uint32_t point = lead & (0x7fU >> length);
  for (size_t i = 1; i < length; ++i) {
    if ((text[i] & 0xc0) != 0x80) return 0;
    point = point << 6U | (text[i] & 0x3fU);
  }
  constexpr uint32_t least[] = {0, 0, 0xa0, 0x800, 0x10000};
  const bool forbidden = (point >= 0xd800 && point < 0xe000) || point == 0xfffe || point == 0xffff || point > 0x10ffff;
  return point >= least[length] && !forbidden ? length : 0;
}

/// Printable text, with each of the `special` bytes replaced.
template <class Replace>
std::string escaped(std::string_view text, std::string_view special, Replace replace) {
  std::string result;
  while (!text.empty()) {
    const size_t length = character_length(text);
    if (special.find(text[0]) != std::string_view::npos) {
      result += replace(text[0]);
    } else {
      result += length == 0 ? "?" : text.substr(0, length);
    }
    text.remove_prefix(std::max<size_t>(length, 1));
  }
  return result;
}

std::string entity(int byte) { return fmt::format("&#{};", byte); }

}  // namespace

std::string printable(std::string_view text) { return escaped(text, "", entity); }

std::string escape_xml(std::string_view text) { return escaped(text, "<>&\"'\n", entity); }

std::string escape_markdown(std::string_view text) {
  return escaped(text, "<>&\\`*_[]|~!#$@:\n", [](int byte) { return byte == '\n' ? "<br>" : entity(byte); });
}

std::string escape_annotation(std::string_view text, bool property) {
  return escaped(text, property ? "%\n:," : "%\n", [](int byte) { return fmt::format("%{:02X}", byte); });
}

std::string shell_word(std::string_view text) {
  constexpr std::string_view plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=,./";
  if (!text.empty() && text.find_first_not_of(plain) == std::string_view::npos) return std::string(text);
  return fmt::format("'{}'", escaped(text, "'", [](int) { return "'\\''"; }));
}

}  // namespace tessera
