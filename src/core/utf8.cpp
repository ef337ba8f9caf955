#include "core/utf8.h"

#include <bit>
#include <cstdint>

namespace tessera {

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

}  // namespace tessera
