// The layouts that package/engine.js relies on, in 32-bit words.
#include <cstddef>

#include "gecor.h"

#define FIELD_AT(type, field, word) static_assert(offsetof(type, field) == 4 * (word))
#define WORDS_IN(type, words) static_assert(sizeof(type) == 4 * (words))

WORDS_IN(gecor_error, 64);
WORDS_IN(gecor_turn, 3);
WORDS_IN(gecor_source, 3);
WORDS_IN(gecor_alternative, 3);
WORDS_IN(gecor_term, 3);

WORDS_IN(gecor_options, 6);
FIELD_AT(gecor_options, beam, 1);
FIELD_AT(gecor_options, alternatives, 2);
FIELD_AT(gecor_options, min_confidence, 3);
FIELD_AT(gecor_options, terms, 4);
FIELD_AT(gecor_options, only, 5);

WORDS_IN(gecor_edit, 5);
FIELD_AT(gecor_edit, text, 2);
FIELD_AT(gecor_edit, source, 4);

WORDS_IN(gecor_result, 11);
FIELD_AT(gecor_result, changed, 2);
FIELD_AT(gecor_result, confidence, 3);
FIELD_AT(gecor_result, skipped, 4);
FIELD_AT(gecor_result, edits, 5);
FIELD_AT(gecor_result, alternatives, 7);
FIELD_AT(gecor_result, terms, 9);
