// Section 3 of the disfluency paper: an encoder-decoder that writes the system's next turn.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "decode/token_decoder.h"
#include "format/model_file.h"
#include "text/vocabulary.h"

namespace gecor {

constexpr int kMaxDialogueWords = 4096;

struct Reply {
  std::string text;       // empty if the decoder does not finish
  float log_probability;  // and then minus infinity
};

// It never changes, so any number of threads may share it.
class Responder {
 public:
  explicit Responder(ModelFile file);

  // The greedy reply to the user's last turn or, from one pass of the encoder, to every one. Turns
  // alternate and end with the user's, and their words are separated by spaces. Throws InputError.
  std::vector<Reply> respond(const std::vector<std::string_view>& turns, bool every_turn) const;

 private:
  Reply write(Memory past, BeamSearch& search, Scratch& scratch) const;

  const ModelFile file_;
  const Weights weights_;
  const int attended_;
  const Vocabulary vocabulary_;
  const SearchOptions options_;
  const int memory_size_;
  const Embedding words_;
  const GruCell encoder_;
  const TokenDecoder decoder_;
};

}  // namespace gecor
