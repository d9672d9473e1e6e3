#include "api/c_result.h"

namespace gecor {

static_assert(static_cast<int>(Skipped::kLowConfidence) == GECOR_SKIPPED_LOW_CONFIDENCE &&
              static_cast<int>(Skipped::kTooLong) == GECOR_SKIPPED_TOO_LONG);

gecor_text CResult::store(std::string_view text) {
  const size_t start = texts_.size();
  texts_.append(text).push_back('\0');
  return {texts_.data() + start, text.size()};
}

const gecor_result& CResult::assign(const Result& result) {
  texts_.clear();
  sources_.clear();
  edits_.clear();
  alternatives_.clear();
  terms_.clear();

  // What is pointed to must not move as more is added.
  size_t bytes = result.text.size() + 1;
  for (const Edit& edit : result.edits) bytes += edit.text_end - edit.text_start + 1;
  for (const Alternative& other : result.alternatives) bytes += other.text.size() + 1;
  for (const Term& term : result.terms) bytes += term.text.size() + 1;
  texts_.reserve(bytes);
  sources_.reserve(result.edits.size());

  const std::string_view text = result.text;
  for (const auto& [start, end, text_start, text_end, source] : result.edits) {
    if (source) sources_.push_back({source->turn, source->start, source->end});
    edits_.push_back({start, end, store(text.substr(text_start, text_end - text_start)),
                      source ? &sources_.back() : nullptr});
  }
  for (const Alternative& other : result.alternatives) {
    alternatives_.push_back({store(other.text), other.confidence});
  }
  for (const Term& term : result.terms) terms_.push_back({store(term.text), term.weight});
  view_.text = store(text);
  view_.changed = !edits_.empty();
  view_.confidence = result.confidence;
  view_.skipped = static_cast<int>(result.skipped);
  view_.edits = edits_.data();
  view_.edit_count = edits_.size();
  view_.alternatives = alternatives_.data();
  view_.alternative_count = alternatives_.size();
  view_.terms = terms_.data();
  view_.term_count = terms_.size();
  return view_;
}

}  // namespace gecor
