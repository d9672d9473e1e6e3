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
// for a common word it is a sum of rows that were projected beforehand, and needs no product.
class Inputs {
 public:
  Inputs(const Weights& weights, const Vocabulary& vocabulary, const Linear& projection)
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
                       [&](int row, float* vector) { features_.copy(row, vector); }) {
    if (weights.optional_size("cues") == 0) return;
    cues_.emplace(weights, "cues", cue_rows(), projection.inputs());
    cue_table_.emplace(projection.without_bias(), cue_rows(),
                       [&](int row, float* vector) { cues_->copy(row, vector); });
  }

  // -> (tokens, the projection's outputs)
  Rows project(const Window& window, Scratch& scratch) const {
    const Rows projected = scratch.arena.rows(window.size(), projection_.outputs());
    const Arena::Scope scope(scratch.arena);
    float* vector = scratch.arena.take<float>(words_.size());
    Features* features = scratch.arena.take<Features>(window.size());
    Cues* cues = scratch.arena.take<Cues>(window.size());
    extract_features(window, affix_buckets_, features);
    if (cues_) extract_cues(window, cues);
    for (int i = 0; i < window.size(); ++i) {
      const int word = i == window.end_marker() ? kEnd : vocabulary_.find(window[i].key, kUnknown);
      if (look_up(word, features[i], cues[i], projected[i])) continue;
      words_.copy(word, vector);
      for (int row : features[i]) features_.add(row, vector);
      for (int k = 0; cues_ && k < kCues; ++k) cues_->add(cues[i][k], vector);
      projection_.apply(vector, words_.size(), 1, projected[i], projected.width, scratch.linear);
    }
    return projected;
  }

 private:
  bool look_up(int word, const Features& features, const Cues& cues, float* projected) const {
    const auto others = features.begin() + kAffixes;
    if (word >= word_table_.rows() || feature_table_.rows() < feature_rows(0) ||
        (cues_ && cue_table_->rows() < cue_rows()) ||
        !std::equal(features.begin(), others, affixes_[word].begin())) {
      return false;
    }
    const int width = projection_.outputs();
    std::copy_n(word_table_[word], width, projected);
    for (auto row = others; row != features.end(); ++row) {
      kernels_.add(feature_table_[*row], width, projected);
    }
    for (int k = 0; cues_ && k < kCues; ++k) kernels_.add((*cue_table_)[cues[k]], width, projected);
    return true;
  }

  const Kernels& kernels_;
  const Vocabulary& vocabulary_;
  const Linear& projection_;
  int affix_buckets_;
  Embedding words_, features_;
  std::vector<Affixes> affixes_;  // of the words in the table
  ProjectionTable word_table_;    // with their affixes
  ProjectionTable feature_table_;
  std::optional<Embedding> cues_;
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
