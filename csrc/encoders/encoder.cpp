#include "encoders/encoder.h"

#include "errors.h"

namespace gecor {

std::unique_ptr<Encoder> load_encoder(const Weights& weights, const Vocabulary& vocabulary) {
  const Gguf& file = weights.file;
  const std::string_view name = file.has("gecor.encoder") ? file.string("gecor.encoder") : "gru";
  if (name == "gru") return load_gru_encoder(weights, vocabulary);
  throw ModelError("the encoder " + quoted(name) + " is unknown to this release; upgrade gecor");
}

}  // namespace gecor
