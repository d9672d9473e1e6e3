// UTF-8, character classes and letter case, independent of the locale.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace gecor {

enum class CharClass : uint8_t {
  kSpace,
  kLetter,
  kDigit,
  kUnspaced,  // of a script that is written without spaces
  kMark,      // belongs to the character before it
  kSymbol,
};

struct Char {
  char32_t code;
  int bytes;
  CharClass type;

  bool alphanumeric() const { return type == CharClass::kLetter || type == CharClass::kDigit; }
};

constexpr CharClass ascii_class(char32_t c) {
  if ((c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_') return CharClass::kLetter;
  if (c >= '0' && c <= '9') return CharClass::kDigit;
  if ((c >= 0x1c && c <= ' ') || (c >= '\t' && c <= '\r')) return CharClass::kSpace;
  return CharClass::kSymbol;
}

Char multibyte_char_at(std::string_view text, size_t offset);

// The character at a byte offset. A surrogate or an invalid byte reads as a symbol, and the end of
// the text as a space of no bytes.
inline Char char_at(std::string_view text, size_t offset) {
  if (offset >= text.size()) return {0, 0, CharClass::kSpace};
  const auto byte = static_cast<unsigned char>(text[offset]);
  return byte < 0x80 ? Char{byte, 1, ascii_class(byte)} : multibyte_char_at(text, offset);
}

char32_t multibyte_to_lower(char32_t code);

inline char32_t to_lower(char32_t code) {
  if (code >= 0x80) return multibyte_to_lower(code);
  return code >= 'A' && code <= 'Z' ? code + ('a' - 'A') : code;
}

char32_t to_upper(char32_t code);

// Surrogates are not valid.
bool valid_utf8(std::string_view text);

void append_utf8(char32_t code, std::string& text);

}  // namespace gecor
