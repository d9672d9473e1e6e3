#include "encoders/span_inputs.h"

#include <algorithm>

namespace gecor {

SpanInputs::SpanInputs(const Weights& weights, const Vocabulary& vocabulary,
                       const Linear& projection)
    : kernels_(weights.kernels),
      vocabulary_(vocabulary),
      projection_(projection),
      affix_buckets_(weights.size("affix_buckets")),
      words_(weights, "words", vocabulary.size(), projection.inputs()),
      features_(weights, "features", feature_rows(affix_buckets_), projection.inputs()),
      word_table_(projection, vocabulary.size(),
                  [&](int word, float* vector) {
                    // The end marker has no text.
                    affixes_.push_back(
                        affix_rows(word == kEnd ? "" : vocabulary.word(word), affix_buckets_));
                    words_.copy(word, vector);
                    for (int row : affixes_.back()) features_.add(row, vector);
                  }),
      feature_table_(projection.without_bias(), feature_rows(0),
                     [&](int row, float* vector) { features_.copy(row, vector); }) {}

bool SpanInputs::look_up(int word, const Features& features, float* projected) const {
  const auto others = features.begin() + kAffixes;
  if (word >= word_table_.rows() || feature_table_.rows() < feature_rows(0) ||
      !std::equal(features.begin(), others, affixes_[word].begin())) {
    return false;
  }
  std::copy_n(word_table_[word], projection_.outputs(), projected);
  for (auto row = others; row != features.end(); ++row) {
    kernels_.add(feature_table_[*row], projection_.outputs(), projected);
  }
  return true;
}

Rows SpanInputs::project(const Window& window, Scratch& scratch) const {
  const Rows projected = scratch.arena.rows(window.size(), projection_.outputs());
  const Arena::Scope scope(scratch.arena);
  float* vector = scratch.arena.take<float>(words_.size());
  Features* features = scratch.arena.take<Features>(window.size());
  extract_features(window, affix_buckets_, features);
  for (int i = 0; i < window.size(); ++i) {
    const int word = i == window.end_marker() ? kEnd : vocabulary_.find(window[i].key, kUnknown);
    if (look_up(word, features[i], projected[i])) continue;
    words_.copy(word, vector);
    for (int row : features[i]) features_.add(row, vector);
    projection_.apply(vector, words_.size(), 1, projected[i], projected.width, scratch.linear);
  }
  return projected;
}

}  // namespace gecor
