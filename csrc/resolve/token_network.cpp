#include "resolve/token_network.h"

#include "decode/sources.h"
#include "decode/token_decoder.h"
#include "layers/word_encoder.h"

namespace gecor {
namespace {

class TokenNetwork final : public Network {
 public:
  TokenNetwork(const Weights& weights, const Vocabulary& vocabulary, CopyMode copy)
      : vocabulary_(vocabulary),
        memory_size_(2 * weights.size("encoder")),
        words_(weights, "words", vocabulary.size(), weights.size("embedding")),
        utterance_encoder_(weights, "utterance_encoder", words_, memory_size_ / 2),
        context_encoder_(weights, "context_encoder", words_, memory_size_ / 2),
        decoder_(weights, "decoder", words_,
                 {vocabulary.size(), weights.size("decoder"), memory_size_, 1, copy}) {}

  void search(const Window& window, const SearchOptions& options, Task, BeamSearch& beam_search,
              Scratch& scratch) const override {
    const Arena::Scope scope(scratch.arena);
    const int* ids = word_ids(window, scratch.arena);
    const auto encode = [&](const WordEncoder& encoder, int first) {
      return encoder.encode(ids + first, window.size() - first, scratch);
    };
    const Memory utterance = encode(utterance_encoder_, window.utterance_start());
    const Memory context = encode(context_encoder_, 0);
    const Rows summary{context.states[window.end_marker()], 1, memory_size_};
    decoder_.search(summary, &utterance, context, options, beam_search, scratch);
  }

  void spell(const Window& window, const std::vector<Action>& actions,
             std::vector<OutputWord>& words, Scratch& scratch) const override {
    for (const Action& action : actions) {
      const int word = action.first, position = word - vocabulary_.size();
      if (word == kEnd) break;
      words.push_back(
          {OutputWord::kGenerated, position < 0 ? vocabulary_.word(word) : window[position].text});
    }
    find_sources(window, words, scratch.arena);
  }

 private:
  // A word outside the vocabulary takes the vocabulary's size plus its first position.
  const int* word_ids(const Window& window, Arena& arena) const {
    int* ids = arena.take<int>(window.size());
    for (int i = 0; i < window.end_marker(); ++i) {
      ids[i] = vocabulary_.find(window[i].key, kUnknown);
      if (ids[i] >= kSpecialWords) continue;
      int first = 0;
      while (window[first].key != window[i].key) ++first;
      ids[i] = vocabulary_.size() + first;
    }
    ids[window.end_marker()] = kEnd;
    return ids;
  }

  const Vocabulary& vocabulary_;
  int memory_size_;
  Embedding words_;
  WordEncoder utterance_encoder_, context_encoder_;
  TokenDecoder decoder_;
};

}  // namespace

std::unique_ptr<Network> load_token_network(const Weights& weights, const Vocabulary& vocabulary,
                                            CopyMode copy) {
  return std::make_unique<TokenNetwork>(weights, vocabulary, copy);
}

}  // namespace gecor
