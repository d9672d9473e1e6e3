#include "text/tokenizer.h"

#include <algorithm>

#include "text/unicode.h"

// Each scan_ function returns the offset at which its kind of token ends, or `at` if none starts
// there.

namespace gecor {
namespace {

using Text = std::string_view;

constexpr char32_t kCurlyApostrophe = 0x2019;
constexpr char32_t kZeroWidthJoiner = 0x200d;

char32_t fold_char(char32_t code) { return code == kCurlyApostrophe ? '\'' : to_lower(code); }

bool among(char32_t code, std::u32string_view set) { return set.find(code) != set.npos; }

bool digit_at(Text text, size_t at) { return char_at(text, at).type == CharClass::kDigit; }

// `word` is in lower-case ASCII.
bool matches(Text text, size_t at, Text word) {
  for (char c : word) {
    if (to_lower(char_at(text, at++).code) != static_cast<char32_t>(c)) return false;
  }
  return true;
}

size_t scan_any_word(Text text, size_t at, std::initializer_list<Text> words) {
  for (Text word : words) {
    const size_t end = at + word.size();
    if (matches(text, at, word) && !char_at(text, end).alphanumeric()) return end;
  }
  return at;
}

size_t scan_repeats(Text text, size_t at, char c) {
  return std::min(text.find_first_not_of(c, at), text.size());
}

size_t scan_marks(Text text, size_t at) {
  for (Char c; (c = char_at(text, at)).type == CharClass::kMark;) at += c.bytes;
  return at;
}

size_t scan_clitic(Text text, size_t at) {
  const Char c = char_at(text, at);
  if (fold_char(c.code) != '\'') return at;
  const size_t end = scan_any_word(text, at + c.bytes, {"s", "re", "ll", "ve", "d", "m"});
  return end == at + c.bytes ? at : end;
}

size_t scan_code(Text text, size_t at) {
  if (text[at] != '`') return at;
  const size_t fence = std::min<size_t>(scan_repeats(text, at, '`') - at, 3);
  const size_t close = text.find(text.substr(at, fence), scan_repeats(text, at, '`'));
  if (close == Text::npos) return at;
  if (fence == 1 && text.substr(at, close - at).find('\n') != Text::npos) return at;
  return scan_repeats(text, close, '`');
}

// The rest of a URL: up to a space, less the marks of the sentence around it.
size_t scan_locator(Text text, size_t at) {
  size_t end = at;
  int depth = 0;
  for (size_t next = at;;) {
    const Char c = char_at(text, next);
    depth += among(c.code, U"([") - among(c.code, U")]");
    if (c.type == CharClass::kSpace || depth < 0 || among(c.code, U"<>\"`，。？！")) return end;
    next += c.bytes;
    if (!among(c.code, U".,;:!?'*’”([")) end = next;
  }
}

size_t scan_url(Text text, size_t at) {
  size_t scheme = at;
  while (scheme < at + 12 && char_at(text, scheme).bytes == 1 &&
         char_at(text, scheme).alphanumeric()) {
    ++scheme;
  }
  const bool opens =
      matches(text, scheme, "://") || matches(text, at, "www.") || matches(text, at, "mailto:");
  return scheme > at && opens ? scan_locator(text, at) : at;
}

// A telephone number whose groups are joined in more ways than one: "+1 (415) 555-0132".
size_t scan_telephone(Text text, size_t at) {
  constexpr int kFewestDigits = 7, kMostDigits = 15;
  if (!among(text[at], U"+(") && !digit_at(text, at)) return at;
  size_t end = at;
  int digits = 0, counted = 0;
  bool bracketed = false, hyphened = false, spaced = false;
  for (size_t next = at + (text[at] == '+');;) {
    const bool opens = matches(text, next, "(");
    const size_t first = next + opens;
    for (next = first; next - first <= kMostDigits && next < text.size() && text[next] >= '0' &&
                       text[next] <= '9';)
      ++next;
    const size_t length = next - first;
    digits += static_cast<int>(length);
    // Without a country's code or brackets, only "415 555-0132" is not a sum or a range.
    const bool free = text[at] == '+' || opens || bracketed;
    if (length == 0 || digits > kMostDigits || (opens && !matches(text, next++, ")")) ||
        (!free && length != (hyphened ? 4u : 3u)) || (counted >= 10 && length < 2)) {
      break;
    }
    bracketed |= opens;
    const bool whole = !char_at(text, next).alphanumeric() && !opens;
    if (whole && digits >= kFewestDigits && (free || (spaced && hyphened))) {
      end = next, counted = digits;
    }
    const char32_t joint = char_at(text, next).code;
    hyphened |= joint == '-';
    spaced |= joint == ' ';
    next += among(joint, U" -.");
  }
  return end;
}

// What may open a word: a sign, a currency, a tag's mark, or the start of a path or of a flag.
size_t scan_prefix(Text text, size_t at) {
  for (Text prefix : {"../", "./", "~/.", "~/", "--", "-$", "*.", "\\\\", ".\\"}) {
    if (matches(text, at, prefix)) return at + prefix.size();
  }
  const Char c = char_at(text, at);
  return among(c.code, U"#@$€£¥₹+-./") ? at + c.bytes : at;
}

// Punctuation that holds the parts of one word together, if a letter or digit follows.
size_t scan_connector(Text text, size_t at) {
  const Char c = char_at(text, at);
  if (c.type != CharClass::kSymbol) return at;
  for (Text pair : {"::", ":\\", "/../", "/.", "\\.", "/~", "++-", "++.", "==", ">=", "<=", "~="}) {
    if (matches(text, at, pair)) return at + pair.size();
  }
  if (c.code == '%') return digit_at(text, at + 1) ? at + 1 : at;
  if (among(c.code, U",:")) return digit_at(text, at - 1) && digit_at(text, at + 1) ? at + 1 : at;
  return among(c.code, U"-./@&'’+=\\") && scan_clitic(text, at) == at ? at + c.bytes : at;
}

// The rest of a telephone or card number that is written in groups.
size_t scan_digit_groups(Text text, size_t begin, size_t at) {
  const bool dialled = among(text[begin], U"0+") && at - begin >= 2;
  const size_t shortest = dialled ? 2 : 3;
  if (at - begin < shortest) return at;
  size_t end = at;
  int groups = 0;
  while (char_at(text, end).code == ' ') {
    const size_t next = std::min(text.find_first_not_of("0123456789", end + 1), text.size());
    const bool goes_on = char_at(text, std::max(next, scan_connector(text, next))).alphanumeric();
    if (next - end - 1 < shortest || goes_on) break;
    end = next;
    ++groups;
  }
  return groups >= (dialled ? 1 : 2) ? end : at;
}

// What follows `word` in "example.com/watch?v=1", "localhost:80/a", "scan(2).pdf" or "401(k)".
size_t scan_address_tail(Text text, Text word, size_t at) {
  const char32_t code = char_at(text, at).code;
  if (!among(code, U"?#:;~/(-%=&+")) return at;
  // Looking further than any address runs would make a long run of marks take quadratic time.
  constexpr size_t kFurthest = 2048;
  if (code == '(') {
    const Text near = text.substr(at, 5);
    const size_t close = near.find(')');
    if (close == near.npos || close < 2 || near.find(' ') < close) return at;
    const bool file =
        matches(text, at + close, ").") && char_at(text, at + close + 2).alphanumeric();
    if (file) return scan_locator(text, at);
    return digit_at(text, at - 1) ? at + close + 1 : at;
  }
  const size_t dot = word.find('.');
  const bool host =
      dot != word.npos && dot > 0 && dot + 2 < word.size() && !digit_at(word, dot + 1);
  const bool port =
      code == ':' && digit_at(text, at + 1) && (dot != word.npos || word == "localhost");
  const bool path = word.find('/') != word.npos && (dot != word.npos || word[0] == '/');
  if (port || path) return scan_locator(text, at);
  if (!host) return at;
  const size_t end = scan_locator(text.substr(0, at + kFurthest), at);
  const bool query = text.substr(at, end - at).find_first_of("=/") != Text::npos;
  return query || code == '#' ? scan_locator(text, at) : at;
}

// What may close the word from `begin` to `at`.
size_t scan_suffix(Text text, size_t begin, size_t at) {
  const Text word = text.substr(begin, at - begin);
  const Char next = char_at(text, at);
  if (word.find_first_not_of("0123456789:.+") == Text::npos && next.code == ' ') {
    const size_t time = scan_any_word(text, at + 1, {"a.m.", "p.m.", "a.m", "p.m", "am", "pm"});
    if (time > at + 1) return time;
    return word.find_first_of(":.") == Text::npos ? scan_digit_groups(text, begin, at) : at;
  }
  if (const size_t end = scan_address_tail(text, word, at); end > at) return end;
  if (digit_at(text, at - 1)) return among(next.code, U"%€") ? at + next.bytes : at;
  if (matches(text, at, "++") || matches(text, at, "()")) return at + 2;
  const bool initials = word.size() >= 3 && word.size() <= 7 && word[1] == '.' &&
                        word[word.size() - 2] == '.' && next.code == '.';
  const bool folder = next.code == '/' && word.find('/') != Text::npos;
  return initials || folder || (next.code == '#' && word.size() == 1) ? at + 1 : at;
}

size_t scan_word(Text text, size_t at, bool after_word) {
  size_t end = at;
  size_t next = after_word || char_at(text, at).alphanumeric() ? at : scan_prefix(text, at);
  while (char_at(text, next).alphanumeric()) {
    for (Char c; (c = char_at(text, next)).alphanumeric() || c.type == CharClass::kMark;) {
      next += c.bytes;
    }
    end = next;
    next = scan_connector(text, end);
  }
  return end == at ? at : scan_suffix(text, at, end);
}

// One character with its marks, a run of one punctuation mark, a flag, or joined emoji.
size_t scan_symbol(Text text, size_t at) {
  const auto regional = [](char32_t code) { return code >= 0x1f1e6 && code <= 0x1f1ff; };
  const Char first = char_at(text, at);
  size_t end = at + first.bytes;
  if (among(first.code, U".-*!?#=`~")) end = scan_repeats(text, at, text[at]);
  if (regional(first.code) && regional(char_at(text, end).code)) end += 4;
  for (Char c; (c = char_at(text, end)).type == CharClass::kMark;) {
    end += c.bytes;
    const Char next = char_at(text, end);
    if (c.code == kZeroWidthJoiner && next.type == CharClass::kSymbol) end += next.bytes;
  }
  return end;
}

Shape word_shape(Text word) {
  int capitals = 0, letters = 0, digits = 0, separators = 0;
  for (size_t at = 0; at < word.size();) {
    const Char c = char_at(word, at);
    at += c.bytes;
    letters += c.type == CharClass::kLetter;
    digits += c.type == CharClass::kDigit;
    capitals += to_lower(c.code) != c.code;
    separators += c.code == '.' || c.code == '/' || c.code == '@' || c.code == '\\' ||
                  c.code == '_' || c.code == '(';
  }
  if (digits > 0 && letters <= 2) return letters == 0 ? Shape::kNumber : Shape::kAlphanumeric;
  if (capitals > 1 && capitals == letters && digits == 0) return Shape::kUpper;
  if (separators > 0) return Shape::kVerbatim;
  if (digits > 0) return Shape::kAlphanumeric;
  if (capitals == 0) return Shape::kLower;
  const char32_t first = char_at(word, 0).code;
  return to_lower(first) != first ? Shape::kTitle : Shape::kMixed;
}

// Most tokens are ASCII letters before a space or a mark that ends a clause, or such a mark before
// a space, and need no other rule. For the rest, the text is left empty.
Token plain_token(Text text, size_t at) {
  const auto byte = [&](size_t i) { return i < text.size() ? text[i] : ' '; };
  const char first = text[at];
  if ((first == ',' || first == '.') && byte(at + 1) == ' ') {
    return {text.substr(at, 1), extend_key(kEmptyKey, first), Shape::kSymbol};
  }
  const bool title = first >= 'A' && first <= 'Z';
  uint64_t key = title ? extend_key(kEmptyKey, to_lower(first)) : kEmptyKey;
  size_t end = at + title;
  char next;
  for (; (next = byte(end)) >= 'a' && next <= 'z'; ++end) key = extend_key(key, next);
  if (next != ' ' && next != ',' && next != '?' && next != '!') return {};
  return {text.substr(at, end - at), key, title ? Shape::kTitle : Shape::kLower};
}

Token next_token(Text text, size_t at, bool after_word) {
  if (const Token plain = plain_token(text, at); !plain.text.empty()) return plain;
  const auto token = [&](size_t end, Shape shape) {
    const Text word = text.substr(at, scan_marks(text, end) - at);
    return Token{word, word_key(word), shape};
  };
  size_t end;
  if ((end = scan_code(text, at)) > at) return token(end, Shape::kVerbatim);
  if ((end = scan_url(text, at)) > at) return token(end, Shape::kVerbatim);
  if (!after_word && (end = scan_telephone(text, at)) > at) return token(end, Shape::kNumber);
  if ((end = scan_clitic(text, at)) > at) return token(end, Shape::kClitic);
  if ((end = scan_word(text, at, after_word)) > at) {
    return token(end, word_shape(text.substr(at, end - at)));
  }
  const bool unspaced = char_at(text, at).type == CharClass::kUnspaced;
  return token(scan_symbol(text, at), unspaced ? Shape::kUnspaced : Shape::kSymbol);
}

}  // namespace

bool tokenize(std::string_view text, size_t limit, std::vector<Token>& tokens) {
  bool after_word = false;
  for (size_t at = 0; at < text.size();) {
    if (const Char c = char_at(text, at); c.type == CharClass::kSpace) {
      at += c.bytes;
      after_word = false;
      continue;
    }
    if (limit-- == 0) return false;
    tokens.push_back(next_token(text, at, after_word));
    at += tokens.back().text.size();
    after_word = tokens.back().shape != Shape::kSymbol;
  }
  return true;
}

std::string fold(std::string_view word) {
  std::string folded;
  for (size_t at = 0; at < word.size();) {
    const Char c = char_at(word, at);
    append_utf8(fold_char(c.code), folded);
    at += c.bytes;
  }
  return folded;
}

uint64_t word_key(std::string_view word) {
  uint64_t key = kEmptyKey;
  for (size_t at = 0; at < word.size();) {
    const Char c = char_at(word, at);
    key = extend_key(key, fold_char(c.code));
    at += c.bytes;
  }
  return key;
}

}  // namespace gecor
