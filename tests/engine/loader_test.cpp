#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <cstring>

#include "c_api.h"
#include "errors.h"
#include "targets.h"
#include "text/tokenizer.h"
#include "text/vocabulary.h"

using namespace c_api;

namespace {

// Calls `body` with every n-th of all the ways to change one byte of the span model, where n is
// GECOR_DAMAGE_STRIDE. Up to 255, that visits every byte. The other models are sampled.
template <typename Body>
void for_each_damaged(Body body) {
  const char* variable = std::getenv("GECOR_DAMAGE_STRIDE");
  const size_t stride = variable ? std::stoul(variable) : 127;
  for (const Fixture& file : fixtures()) {
    std::string bytes = file.bytes;
    const size_t step =
        file.name == "v1/span.gguf" ? stride : std::max<size_t>(8 * stride + 1, 2003);
    for (size_t way = 0; way < 255 * bytes.size(); way += step) {
      const size_t at = way / 255, flip = 1 + way % 255;
      INFO(file.name, ": byte ", at, " ^ ", flip);
      bytes[at] ^= flip;
      body(bytes);
      bytes[at] ^= flip;
    }
  }
}

// The span model, with `value` written `offset` bytes after the end of `landmark`.
template <typename T>
std::string patched(std::string_view landmark, int offset, T value) {
  std::string bytes = fixture("v1/span.gguf");
  REQUIRE(bytes.find(landmark) != bytes.npos);
  std::memcpy(&bytes[bytes.find(landmark) + landmark.size() + offset], &value, sizeof value);
  return bytes;
}

void check_refused(const std::string& bytes, std::string_view cause) {
  gecor_error error;
  const Model model = load(repaired(bytes), &error);
  INFO(cause, ", not: ", std::string(error.message));
  REQUIRE(!model);
  REQUIRE(std::string_view(error.message).find(cause) != std::string_view::npos);
}

// After a key come its type and its value, or a list's type, length and first string.
constexpr int kValue = 4, kListLength = 8, kFirstText = 24;
// After a matrix's name come its rank, columns, rows, type and offset.
constexpr int kColumns = 4, kRows = 12, kType = 20, kOffset = 24;

}  // namespace

TEST_CASE("every truncation is refused") {
  const std::string bytes = fixture("v1/span.gguf");
  for (size_t size = 0; size < bytes.size(); ++size) {
    INFO(size, " bytes");
    REQUIRE(!load(std::string_view(bytes).substr(0, size)));
    fuzz_loader(std::string_view(bytes).substr(0, size));
  }
}

TEST_CASE("a changed byte is refused") {
  for_each_damaged([](const std::string& bytes) { REQUIRE(!load(bytes)); });
}

TEST_CASE("a changed byte under a good checksum works or is refused") {
  for_each_damaged(fuzz_loader);
}

TEST_CASE("a file from a newer release says to upgrade") {
  check_refused(patched("GGUF", 0, uint32_t{4}), "upgrade");
  check_refused(patched("gecor.format_version", kValue, uint32_t{99}), "upgrade");
  check_refused(patched("gecor.architecture", kValue + 8, 'z'), "\"zpan\" is unknown");
}

TEST_CASE("huge counts are refused") {
  for (uint64_t huge : {uint64_t{1} << 31, uint64_t{1} << 32, uint64_t{1} << 62, UINT64_MAX}) {
    check_refused(patched("GGUF", 4, huge), "too many entries");
    check_refused(patched("GGUF", 12, huge), "too many entries");
    check_refused(patched("gecor.vocabulary", kListLength, huge), "too many entries");
    check_refused(patched("gecor.architecture", kValue, huge), "past the end");
    check_refused(patched("words.weight", kRows, huge), "past the end");
    check_refused(patched("words.weight", kColumns, huge), "out of place");
    check_refused(patched("words.weight", kOffset, huge), "out of place");
  }
}

TEST_CASE("settings out of range are refused by name") {
  for (const char* key : {"gecor.size.encoder", "gecor.size.layers", "gecor.size.affix_buckets",
                          "gecor.window.utterance", "gecor.window.history", "gecor.window.turns",
                          "gecor.decoding.beam", "gecor.decoding.max_steps"}) {
    for (uint32_t value : {0u, 1u << 20, UINT32_MAX})
      check_refused(patched(key, kValue, value), key);
  }
  for (const char* key : {"gecor.decoding.min_confidence", "gecor.calibration.changed_slope"}) {
    for (float value : {-1.0f, NAN, INFINITY}) check_refused(patched(key, kValue, value), key);
  }
}

TEST_CASE("shapes and types must match") {
  check_refused(patched("gecor.size.embedding", kValue, uint32_t{77}), "is not 42 by 77");
  check_refused(patched("words.weight", kType, uint32_t{1}), "unknown type");
  check_refused(patched("words.weight", -1, 'x'), "words.weight is missing");
  check_refused(patched("gecor.decoding.beam", 0, uint32_t{6}), "wrong type");
  check_refused(patched("gecor.size.decoder", -7, uint16_t{'e' | 'n' << 8}), "occurs twice");
}

TEST_CASE("a word must be utf8") {
  check_refused(patched("gecor.vocabulary", kFirstText, '\xff'), "not UTF-8");
}

TEST_CASE("weights that are not finite are refused") {
  for (float value : {NAN, INFINITY, -INFINITY}) {
    // The last tensor is a bias, and with its padding it fills the 32 bytes before the checksum.
    std::string bytes = fixture("v1/span.gguf");
    std::memcpy(&bytes[bytes.size() - 4 - 32], &value, sizeof value);
    check_refused(bytes, "not finite");
  }
}

TEST_CASE("a model over the limit is refused unread") {
  gecor_error error;
  REQUIRE(!load({"GGUF", (size_t{1} << 30) + 1}, &error));
  REQUIRE(std::string_view(error.message) == "the model is over the limit of 1 GiB");
}

TEST_CASE("words chosen to collide are refused") {
  std::vector<std::string> words;
  for (int i = 0; words.size() < 300; ++i) {
    if (gecor::word_key(std::to_string(i)) % 1024 < 16) words.push_back(std::to_string(i));
  }
  const auto build = [&] { gecor::Vocabulary({words.begin(), words.end()}); };
  REQUIRE_THROWS_WITH_AS(build(), doctest::Contains("colliding"), gecor::ModelError);
}
