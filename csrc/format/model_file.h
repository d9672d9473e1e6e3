// The one way from a path or bytes to a checked model file, whatever kind of model it holds.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "format/gguf.h"
#include "text/vocabulary.h"

namespace gecor {

// Owns its bytes. Moving it leaves them in place, so what was read from it stays valid.
class ModelFile : public Gguf {
 public:
  explicit ModelFile(std::vector<char> bytes)
      : Gguf({bytes.data(), bytes.size()}), bytes_(std::move(bytes)) {}
  ModelFile(ModelFile&&) = default;

  std::string_view bytes() const { return {bytes_.data(), bytes_.size()}; }
  Vocabulary vocabulary() const;

 private:
  std::vector<char> bytes_;
};

// Throws ModelError past 1 GiB.
void check_model_size(uintmax_t size);

// Both check the size before reading any bytes, and throw ModelError.
ModelFile read_model_file(const std::string& path);
ModelFile copy_model_bytes(std::string_view bytes);

}  // namespace gecor
