#include "layers/word_encoder.h"

#include <algorithm>

#include "text/vocabulary.h"

namespace gecor {

WordEncoder::WordEncoder(const Weights& weights, const std::string& name,
                         const Embedding& embedding, int size)
    : embedding_(embedding),
      size_(size),
      gru_(weights, name, embedding.size(), size),
      table_(gru_.projection(),
             std::min<int>(embedding.rows(), kWordTableBytes / (6 * size * sizeof(float))),
             [&](int word, float* vector) { embedding.copy(word, vector); }) {}

Memory WordEncoder::encode(const int* words, int count, Scratch& scratch) const {
  const Rows states = scratch.arena.rows(count, 2 * size_);
  const Arena::Scope scope(scratch.arena);
  const Linear& projection = gru_.projection();
  const Rows projected = scratch.arena.rows(count, projection.outputs());
  float* vector = scratch.arena.take<float>(embedding_.size());
  for (int i = 0; i < count; ++i) {
    const int word = words[i] < embedding_.rows() ? words[i] : kUnknown;
    if (word < table_.rows()) {
      std::copy_n(table_[word], projected.width, projected[i]);
    } else {
      embedding_.copy(word, vector);
      projection.apply(vector, embedding_.size(), 1, projected[i], projected.width, scratch.linear);
    }
  }
  gru_.encode_projected(projected, states, scratch);
  return {states, words, {}};
}

}  // namespace gecor
