#include "resolve/span_network.h"

#include <cmath>

#include "decode/span_decoder.h"
#include "encoders/encoder.h"

namespace gecor {
namespace {

class SpanNetwork final : public Network {
 public:
  SpanNetwork(const Weights& weights, const Vocabulary& vocabulary)
      : kernels_(weights.kernels),
        function_words_(weights.file.strings("gecor.function_words")),
        memory_size_(2 * weights.size("encoder")),
        encoder_(load_encoder(weights, vocabulary)),
        decoder_(weights, "decoder", memory_size_, weights.size("decoder"),
                 static_cast<int>(function_words_.size())) {
    if (weights.optional_size("terms"))
      terms_.emplace(weights.linear("terms", memory_size_ + 1, memory_size_));
  }

  void search(const Window& window, const SearchOptions& options, Task task,
              BeamSearch& beam_search, Scratch& scratch) const override {
    const Arena::Scope scope(scratch.arena);
    const Rows memory = scratch.arena.rows(window.size(), memory_size_);
    encoder_->encode(window, memory, scratch);
    decoder_.search(window, memory, options, task.only_deletes, beam_search, scratch);
    if (task.needs) score_needs(memory, task.needs, scratch);
  }

  bool scores_needs() const override { return terms_.has_value(); }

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
  // The end marker's state asks, with a bias, and each token's state answers.
  void score_needs(Rows memory, float* needs, Scratch& scratch) const {
    const float* query = scratch.apply(*terms_, {memory[memory.count - 1], 1, memory_size_}).data;
    kernels_.dot_scores(memory.data, memory_size_, memory.count, query, memory_size_, needs);
    for (int i = 0; i < memory.count; ++i) {
      const float score = needs[i] + query[memory_size_];
      needs[i] = std::isnan(score) ? 0 : 1 / (1 + std::exp(-score));
    }
  }

  const Kernels& kernels_;
  std::vector<std::string_view> function_words_;
  int memory_size_;
  std::unique_ptr<Encoder> encoder_;
  SpanDecoder decoder_;
  std::optional<Linear> terms_;
};

}  // namespace

std::unique_ptr<Network> load_span_network(const Weights& weights, const Vocabulary& vocabulary) {
  return std::make_unique<SpanNetwork>(weights, vocabulary);
}

}  // namespace gecor
