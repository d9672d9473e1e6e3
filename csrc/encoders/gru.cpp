// A residual stack of bidirectional GRUs over each token's word, features and cues.

#include "layers/gru.h"

#include <algorithm>
#include <optional>

#include "encoders/encoder.h"
#include "layers/embedding.h"
#include "layers/projection_table.h"
#include "text/cues.h"
#include "text/features.h"

namespace gecor {
namespace {

// A token's vector is the sum of its word's, its features' and its cues'. Projection is linear, so
// it is a sum of rows that were projected beforehand. Only a rare word needs a product, once.
// In float32, which is for checking a model and not for speed, every word counts as rare.
class Inputs {
 public:
  Inputs(const Weights& weights, const Vocabulary& vocabulary, const Linear& projection)
      : kernels_(weights.kernels),
        vocabulary_(vocabulary),
        projection_(projection),
        affix_buckets_(weights.size("affix_buckets")),
        words_(weights, "words", vocabulary.size(), projection.inputs()),
        features_(weights, "features", feature_rows(affix_buckets_), projection.inputs()),
        word_table_(projection,
                    projection.int8()
                        ? std::min(vocabulary.size(), kWordTableBytes / projection.outputs())
                        : 0,
                    kernels_,
                    [&](int word, float* vector) {
                      // The end marker has no text.
                      affixes_.push_back(
                          affix_rows(word == kEnd ? "" : vocabulary.word(word), affix_buckets_));
                      embed(word, affixes_.back(), vector);
                    }),
        feature_table_(projection.without_bias(), feature_rows(0),
                       [&](int row, float* vector) { features_.copy(row, vector); }) {
    if (weights.optional_size("cues") == 0) return;
    const Embedding cues(weights, "cues", cue_rows(), projection.inputs());
    cue_table_.emplace(projection.without_bias(), cue_rows(),
                       [&](int row, float* vector) { cues.copy(row, vector); });
  }

  // -> (tokens, the projection's outputs)
  Rows project(const Window& window, Scratch& scratch) const {
    const Rows projected = scratch.arena.rows(window.size(), projection_.outputs());
    const Arena::Scope scope(scratch.arena);
    Features* features = scratch.arena.take<Features>(window.size());
    Cues* cues = scratch.arena.take<Cues>(window.size());
    extract_features(window, affix_buckets_, features);
    if (cue_table_) extract_cues(window, cues);
    const Word* words = project_words(window, features, scratch);
    for (int i = 0; i < window.size(); ++i) {
      if (i + kAhead < window.size() && !words[i + kAhead].rare) {
        word_table_.prefetch(words[i + kAhead].id);
      }
      const float* rows[1 + kFeatures + kCues] = {words[i].rare};
      int count = words[i].rare != nullptr;
      for (int k = kAffixes; k < kFeatures; ++k) rows[count++] = feature_table_[features[i][k]];
      for (int k = 0; cue_table_ && k < kCues; ++k) rows[count++] = (*cue_table_)[cues[i][k]];
      kernels_.sum_rows(rows, count, projected.width, projected[i]);
      if (!words[i].rare) word_table_.add(words[i].id, projected[i]);
    }
    return projected;
  }

 private:
  static constexpr int kAhead = 2;  // tokens; the table of words is far out of the nearer caches

  struct Word {
    int id;
    const float* rare;  // the projection of the word with its affixes, unless the table has it
  };

  void embed(int word, Affixes affixes, float* vector) const {
    words_.copy(word, vector);
    for (int row : affixes) features_.add(row, vector);
  }

  const Word* project_words(const Window& window, const Features* features,
                            Scratch& scratch) const {
    const int count = window.size();
    Word* words = scratch.arena.take<Word>(count);
    for (int i = 0; i < count; ++i) words[i] = {vocabulary_.find(window[i].key, kUnknown), nullptr};
    words[window.end_marker()].id = kEnd;

    uint64_t* seen = scratch.arena.take<uint64_t>(count);
    const Rows vectors = scratch.arena.rows(count, words_.size());
    const Rows projected = scratch.arena.rows(count, projection_.outputs());
    int rare = 0;
    for (int i = 0; i < count; ++i) {
      const int word = words[i].id;
      const Affixes affixes{features[i][0], features[i][1]};
      if (word < word_table_.rows() && affixes == affixes_[word]) continue;
      seen[rare] = uint64_t(word) << 32 | uint64_t{affixes[0]} << 16 | affixes[1];
      const int place = static_cast<int>(std::find(seen, seen + rare, seen[rare]) - seen);
      if (place == rare) embed(word, affixes, vectors[rare++]);
      words[i].rare = projected[place];
    }
    if (rare > 0) {
      projection_.apply(vectors.data, vectors.width, rare, projected.data, projected.width,
                        scratch.linear);
    }
    return words;
  }

  const Kernels& kernels_;
  const Vocabulary& vocabulary_;
  const Linear& projection_;
  int affix_buckets_;
  Embedding words_, features_;
  std::vector<Affixes> affixes_;    // of the words in the table
  Int8ProjectionTable word_table_;  // with their affixes
  ProjectionTable feature_table_;
  std::optional<ProjectionTable> cue_table_;
};

class GruEncoder final : public Encoder {
 public:
  GruEncoder(const Weights& weights, const Vocabulary& vocabulary)
      : kernels_(weights.kernels),
        first_layer_(weights, "encoder0", weights.size("embedding"), weights.size("encoder")),
        inputs_(weights, vocabulary, first_layer_.projection()) {
    const int size = weights.size("encoder");
    for (int i = 1; i < weights.size("layers"); ++i) {
      upper_layers_.emplace_back(weights, "encoder" + std::to_string(i), 2 * size, size);
    }
  }

  void encode(const Window& window, Rows memory, Scratch& scratch) const override {
    {
      const Arena::Scope scope(scratch.arena);
      first_layer_.encode_projected(inputs_.project(window, scratch), memory, scratch);
    }
    const Arena::Scope scope(scratch.arena);
    const Rows residual = scratch.arena.rows(memory.count, memory.width);
    for (const BidirectionalGru& layer : upper_layers_) {
      layer.encode(memory, residual, scratch);
      kernels_.add(residual.data, residual.count * residual.width, memory.data);
    }
  }

 private:
  const Kernels& kernels_;
  BidirectionalGru first_layer_;
  Inputs inputs_;
  std::vector<BidirectionalGru> upper_layers_;
};

}  // namespace

std::unique_ptr<Encoder> load_gru_encoder(const Weights& weights, const Vocabulary& vocabulary) {
  return std::make_unique<GruEncoder>(weights, vocabulary);
}

}  // namespace gecor
