#include "format/model_file.h"

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <system_error>

#include "errors.h"

namespace gecor {

void check_model_size(uintmax_t size) {
  if (size > uintmax_t{1} << 30) throw ModelError("the model is over the limit of 1 GiB");
}

ModelFile read_model_file(const std::string& path) {
  if (path.find('\0') != path.npos) throw ModelError("cannot read the model: its path holds NUL");
  std::error_code error;
  const uintmax_t size = std::filesystem::file_size(path, error);
  if (error) throw ModelError("cannot read the model: " + error.message());
  check_model_size(size);
  const std::unique_ptr<FILE, int (*)(FILE*)> stream(std::fopen(path.c_str(), "rb"), std::fclose);
  if (!stream) throw ModelError("cannot read the model: " + std::generic_category().message(errno));
  std::vector<char> bytes(size);
  if (size > 0) bytes.resize(std::fread(bytes.data(), 1, size, stream.get()));
  return ModelFile(std::move(bytes));
}

ModelFile copy_model_bytes(std::string_view bytes) {
  check_model_size(bytes.size());
  return ModelFile(std::vector<char>(bytes.begin(), bytes.end()));
}

Vocabulary ModelFile::vocabulary() const {
  Vocabulary vocabulary(strings("gecor.vocabulary"));
  if (vocabulary.size() < kSpecialWords) throw ModelError("the model has no vocabulary");
  return vocabulary;
}

}  // namespace gecor
