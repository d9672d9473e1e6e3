#include "tasks/span_network.h"

#include "decode/span_decoder.h"
#include "text/features.h"

namespace gecor {
namespace {

class SpanNetwork final : public Network {
 public:
  SpanNetwork(const Weights& weights, const Vocabulary& vocabulary)
      : kernels_(weights.kernels),
        vocabulary_(vocabulary),
        function_words_(weights.file.strings("gecor.function_words")),
        affix_buckets_(weights.size("affix_buckets")),
        memory_size_(2 * weights.size("encoder")),
        words_(weights, "words", vocabulary.size(), weights.size("embedding")),
        features_(weights, "features", feature_rows(affix_buckets_), words_.size()),
        decoder_(weights, "decoder", memory_size_, weights.size("decoder"),
                 static_cast<int>(function_words_.size())) {
    for (int i = 0; i < weights.size("layers"); ++i) {
      layers_.emplace_back(weights, "encoder" + std::to_string(i),
                           i == 0 ? words_.size() : memory_size_, memory_size_ / 2);
    }
  }

  void search(const Window& window, const SearchOptions& options, BeamSearch& beam_search,
              Scratch& scratch) const override {
    const Arena::Scope scope(scratch.arena);
    const Rows memory = scratch.arena.rows(window.size(), memory_size_);
    {
      const Arena::Scope first_layer(scratch.arena);
      layers_[0].encode(embed(window, scratch.arena), memory, scratch);
    }
    const Rows residual = scratch.arena.rows(window.size(), memory_size_);
    for (size_t i = 1; i < layers_.size(); ++i) {
      layers_[i].encode(memory, residual, scratch);
      kernels_.add(residual.data, residual.count * residual.width, memory.data);
    }
    decoder_.search(window, memory, options, beam_search, scratch);
  }

  void spell(const Window& window, const std::vector<Action>& actions,
             std::vector<OutputWord>& words, Scratch&) const override {
    for (const auto [start, end] : actions) {
      if (start == SpanDecoder::kGenerate) {
        words.push_back({OutputWord::kGenerated, function_words_[end]});
        continue;
      }
      for (int position = start; position <= end && position < window.end_marker(); ++position) {
        words.push_back({position, window[position].text});
      }
    }
  }

 private:
  Rows embed(const Window& window, Arena& arena) const {
    const Rows vectors = arena.rows(window.size(), words_.size());
    Features* features = arena.take<Features>(window.size());
    extract_features(window, affix_buckets_, features);
    for (int i = 0; i < window.size(); ++i) {
      words_.copy(i == window.end_marker() ? kEnd : vocabulary_.find(window[i].key, kUnknown),
                  vectors[i]);
      for (int row : features[i]) features_.add(row, vectors[i]);
    }
    return vectors;
  }

  const Kernels& kernels_;
  const Vocabulary& vocabulary_;
  std::vector<std::string_view> function_words_;
  int affix_buckets_, memory_size_;
  Embedding words_, features_;
  std::vector<BidirectionalGru> layers_;
  SpanDecoder decoder_;
};

}  // namespace

std::unique_ptr<Network> load_span_network(const Weights& weights, const Vocabulary& vocabulary) {
  return std::make_unique<SpanNetwork>(weights, vocabulary);
}

}  // namespace gecor
