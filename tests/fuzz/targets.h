// What the fuzzers run on each input. A broken promise fails one of doctest's assertions.
#pragma once

#include <string_view>

// The bytes of a model, whose checksum is repaired first.
void fuzz_loader(std::string_view input);

// Options, then a conversation whose turns are separated by the byte 0x1e.
void fuzz_text(std::string_view input);
