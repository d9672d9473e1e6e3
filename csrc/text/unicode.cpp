#include "text/unicode.h"

#include <algorithm>
#include <iterator>

namespace gecor {
namespace {

// Every `stride`-th code point from `first` to `last` is a capital, `delta` from its small letter.
struct CaseRun {
  char32_t first, last;
  int stride, delta;

  bool holds(char32_t code) const {
    return code >= first && code <= last && (code - first) % stride == 0;
  }
};

#include "text/unicode_table.inc"

constexpr char32_t kLastCode = 0x10ffff;

CharClass class_of(char32_t code) {
  const uint32_t* run =
      std::upper_bound(std::begin(kClassRuns), std::end(kClassRuns), code << 4 | 0xf) - 1;
  return static_cast<CharClass>(*run & 0xf);
}

}  // namespace

Char multibyte_char_at(std::string_view text, size_t offset) {
  const auto lead = static_cast<unsigned char>(text[offset]);
  const Char invalid{0xdc00u + lead, 1, CharClass::kSymbol};
  const int bytes = lead >= 0xf8 ? 0 : lead >= 0xf0 ? 4 : lead >= 0xe0 ? 3 : lead >= 0xc0 ? 2 : 0;
  if (bytes == 0 || offset + bytes > text.size()) return invalid;
  char32_t code = lead & (0x7f >> bytes);
  for (int i = 1; i < bytes; ++i) {
    const auto byte = static_cast<unsigned char>(text[offset + i]);
    if ((byte & 0xc0) != 0x80) return invalid;
    code = code << 6 | (byte & 0x3f);
  }
  constexpr char32_t kSmallest[] = {0, 0, 0x80, 0x800, 0x10000};
  if (code < kSmallest[bytes] || code > kLastCode) return invalid;
  return {code, bytes, class_of(code)};
}

char32_t multibyte_to_lower(char32_t code) {
  const CaseRun* run = std::lower_bound(std::begin(kCaseRuns), std::end(kCaseRuns), code,
                                        [](const CaseRun& r, char32_t c) { return r.last < c; });
  return run != std::end(kCaseRuns) && run->holds(code) ? code + run->delta : code;
}

char32_t to_upper(char32_t code) {
  for (const CaseRun& run : kCaseRuns) {
    if (run.holds(code - run.delta)) return code - run.delta;
  }
  return code;
}

bool valid_utf8(std::string_view text) {
  for (size_t at = 0; at < text.size();) {
    const Char c = char_at(text, at);
    if (c.code >= 0xd800 && c.code <= 0xdfff) return false;  // An invalid byte reads as one.
    at += c.bytes;
  }
  return true;
}

void append_utf8(char32_t code, std::string& text) {
  const int tail = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  constexpr unsigned kLead[] = {0, 0xc0, 0xe0, 0xf0};
  text += static_cast<char>(kLead[tail] | code >> 6 * tail);
  for (int i = tail - 1; i >= 0; --i) text += static_cast<char>(0x80 | (code >> 6 * i & 0x3f));
}

}  // namespace gecor
