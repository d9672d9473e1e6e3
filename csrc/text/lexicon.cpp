#include "text/lexicon.h"

#include <algorithm>

namespace gecor {
namespace {

// Calls visit(key) for each word until it returns true, and says whether it did.
template <typename Visit>
constexpr bool any_word(std::string_view words, Visit visit) {
  uint64_t key = kEmptyKey;
  for (char c : words) {
    if (c == ' ' && visit(key)) return true;
    key = c == ' ' ? kEmptyKey : extend_key(key, static_cast<char32_t>(c));
  }
  return visit(key);
}

// Open addressing, filled at compile time. Saved models depend on the function words.
struct Lexicon {
  static constexpr size_t kSlots = 1024;
  uint64_t keys[kSlots] = {};
  uint16_t classes[kSlots] = {};

  constexpr size_t slot(uint64_t key) const {
    size_t at = key % kSlots;
    while (classes[at] && keys[at] != key) at = (at + 1) % kSlots;
    return at;
  }

  constexpr void add(int word_class, std::string_view words) {
    any_word(words, [&](uint64_t key) {
      const size_t at = slot(key);
      keys[at] = key;
      classes[at] |= static_cast<uint16_t>(word_class);
      return false;
    });
  }

  constexpr Lexicon() {
    add(kFunctionWord | kOpensPhrase | kOnlyEnglish,
        "the this that these those my your his our their its it you she they them what which who "
        "whom whose when where why how with from about into between after before during under "
        "over by on and does did are were can could would should has have there please");
    add(kFunctionWord | kOpensPhrase,
        "a an i me we us he him her to in at for of as is was am do will");
    add(kFunctionWord | kOnlyEnglish,
        "but than then because if be been being had any some other others another else more much "
        "many such same each both very too just only here ones thanks thank tell know want");
    add(kFunctionWord,
        "or so also all most one may might must shall hers theirs itself up out off again still "
        "really ever yes yeah ok okay oh well like hi hello hey no not don't doesn't didn't "
        "isn't aren't can't won't im whats thats dont");
    add(kNegationWord,
        "no not never none nothing nobody nowhere neither nor without cannot except don't doesn't "
        "didn't isn't aren't wasn't weren't can't couldn't won't wouldn't shouldn't haven't "
        "hasn't hadn't mustn't needn't ain't dont doesnt didnt isnt arent wasnt werent cant "
        "couldnt wont wouldnt shouldnt havent hasnt hadnt aint n't");
    add(kNumberWord,
        "zero nought one two three four five six seven eight nine ten eleven twelve thirteen "
        "fourteen fifteen sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty "
        "seventy eighty ninety hundred thousand million billion dozen half double triple");
    add(kCalendarWord,
        "monday tuesday wednesday thursday friday saturday sunday january february march april "
        "may june july august september october november december today tomorrow tonight "
        "yesterday noon midnight morning afternoon evening spring summer autumn winter weekend");
    add(kAsideWord, "well like oh so okay ok yeah right ugh");
    add(kRetractingWord,
        "no nope sorry wait oops whoops actually rather instead correction nevermind");
    add(kForeignWord,
        "ich wir uns sie es der die das den dem und ist hat uhr nicht ein eine mich bitte geht wie "
        "wann "
        "de da que com para por uma eu em os quero tem onde como favor preciso "
        "ik het een zijn niet jeg det og hvor hva hvad ikke");
    add(kQuestionWord, "what which who whom whose when where why how");
    add(kCountsItems,
        "number option step item point tip choice the these those all first last other top");
  }
};

constexpr Lexicon kLexicon;

}  // namespace

uint16_t word_classes(uint64_t key) { return kLexicon.classes[kLexicon.slot(key)]; }

bool listed(uint64_t key, std::string_view words) {
  return any_word(words, [&](uint64_t other) { return other == key; });
}

bool asks(const Token& first, const Token& last) {
  return last.text == "?" || word_classes(first.key) & kQuestionWord ||
         listed(first.key, "is are was were does did tell describe explain compare list give");
}

uint64_t stem_key(const Token& token) {
  const std::string_view text = token.text;
  const bool plural = text.size() > 3 && (text.back() | 0x20) == 's';
  return plural ? word_key(text.substr(0, text.size() - 1)) : token.key;
}

}  // namespace gecor
