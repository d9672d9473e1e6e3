// Section 4 of the GECOR paper, and its baseline TSCP, which has no decoder for the rewrite.
#pragma once

#include <functional>
#include <optional>
#include <string_view>
#include <vector>

#include "decode/token_decoder.h"
#include "format/model_file.h"
#include "text/vocabulary.h"

namespace gecor {

using Words = std::vector<std::string_view>;

// Its words are views of the vocabulary or of the input.
struct Written {
  Words words;
  float log_probability = 0;  // minus infinity if the decoder did not finish
};

struct DialogueTurn {
  Written belief, rewrite, reply;
};

// It never changes, so any number of threads may share it.
class DialogueModel {
 public:
  // How many records match a belief span.
  using LookUp = std::function<int(const Words&)>;

  explicit DialogueModel(ModelFile file);

  bool rewrites() const { return multitask_; }
  // In words. The caller keeps to them.
  int utterance_limit() const { return utterance_limit_; }
  int history_limit() const { return history_limit_; }

  // `beam` is the reply's. The other decoders are greedy, since the reply reads their states.
  DialogueTurn decode(const Words& request, const Words& context, const LookUp& look_up,
                      std::optional<int> beam) const;

 private:
  // A decoder that others read.
  struct Stage {
    TokenDecoder decoder;
    Linear handover;
  };
  struct Rewriter {
    BidirectionalGru context_encoder;
    Stage stage;
  };
  class Turn;

  TokenDecoder load_decoder(const std::string& name, int attended, int given) const;
  Stage load_stage(const std::string& name) const;
  std::optional<Rewriter> load_rewriter() const;

  const ModelFile file_;
  const Weights weights_;
  const bool multitask_;
  const Vocabulary vocabulary_;
  const int utterance_limit_, history_limit_, beam_, max_steps_, memory_size_;
  const float word_bonus_;  // in nats; without it the shortest reply wins
  const Embedding words_;
  const BidirectionalGru request_encoder_;
  const Stage belief_;
  const std::optional<Rewriter> rewriter_;
  const TokenDecoder reply_;
};

}  // namespace gecor
