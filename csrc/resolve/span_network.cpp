#include "resolve/span_network.h"

#include "decode/span_decoder.h"
#include "encoders/span_inputs.h"

namespace gecor {
namespace {

class SpanNetwork final : public Network {
 public:
  SpanNetwork(const Weights& weights, const Vocabulary& vocabulary)
      : kernels_(weights.kernels),
        function_words_(weights.file.strings("gecor.function_words")),
        memory_size_(2 * weights.size("encoder")),
        first_layer_(weights, "encoder0", weights.size("embedding"), memory_size_ / 2),
        inputs_(weights, vocabulary, first_layer_.projection()),
        decoder_(weights, "decoder", memory_size_, weights.size("decoder"),
                 static_cast<int>(function_words_.size())) {
    for (int i = 1; i < weights.size("layers"); ++i) {
      upper_layers_.emplace_back(weights, "encoder" + std::to_string(i), memory_size_,
                                 memory_size_ / 2);
    }
  }

  void search(const Window& window, const SearchOptions& options, BeamSearch& beam_search,
              Scratch& scratch) const override {
    const Arena::Scope scope(scratch.arena);
    const Rows memory = scratch.arena.rows(window.size(), memory_size_);
    {
      const Arena::Scope first_layer(scratch.arena);
      first_layer_.encode_projected(inputs_.project(window, scratch), memory, scratch);
    }
    const Rows residual = scratch.arena.rows(window.size(), memory_size_);
    for (const BidirectionalGru& layer : upper_layers_) {
      layer.encode(memory, residual, scratch);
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
  const Kernels& kernels_;
  std::vector<std::string_view> function_words_;
  int memory_size_;
  BidirectionalGru first_layer_;
  SpanInputs inputs_;
  std::vector<BidirectionalGru> upper_layers_;
  SpanDecoder decoder_;
};

}  // namespace

std::unique_ptr<Network> load_span_network(const Weights& weights, const Vocabulary& vocabulary) {
  return std::make_unique<SpanNetwork>(weights, vocabulary);
}

}  // namespace gecor
