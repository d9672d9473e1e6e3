// Resolves the turns on standard input, and prints the most bytes that the engine held at once.
// Each text ends with NUL, and an empty text follows each utterance. See footprint.py.
#include <malloc.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <new>
#include <string>
#include <vector>

#include "gecor.h"

namespace {

size_t held = 0, peak = 0;

void* counted(void* block) {
  if (!block) throw std::bad_alloc();
  peak = std::max(peak, held += malloc_usable_size(block));
  return block;
}

void release(void* block) {
  held -= malloc_usable_size(block);
  std::free(block);
}

void check(gecor_status status, const gecor_error& error) {
  if (status == GECOR_OK) return;
  std::fprintf(stderr, "%s\n", error.message);
  std::exit(1);
}

}  // namespace

void* operator new(size_t size) { return counted(std::malloc(size)); }
void* operator new(size_t size, std::align_val_t alignment) {
  return counted(memalign(static_cast<size_t>(alignment), size));
}
void operator delete(void* block) noexcept { release(block); }
void operator delete(void* block, size_t) noexcept { release(block); }
void operator delete(void* block, std::align_val_t) noexcept { release(block); }
void operator delete(void* block, size_t, std::align_val_t) noexcept { release(block); }

int main(int count, char** arguments) {
  gecor_error error;
  gecor_model* model;
  gecor_workspace* workspace;
  check(gecor_model_load_file(count > 1 ? arguments[1] : "", &model, &error), error);
  check(gecor_workspace_create(&workspace, &error), error);
  std::ios::sync_with_stdio(false);
  std::vector<std::string> texts;
  for (std::string text; std::getline(std::cin, text, '\0');) {
    if (!text.empty()) {
      texts.push_back(text);
      continue;
    }
    std::vector<gecor_turn> turns;
    for (const std::string& said : texts) {
      const int role = (texts.size() - turns.size()) % 2 ? GECOR_ROLE_USER : GECOR_ROLE_ASSISTANT;
      turns.push_back({role, said.data(), said.size()});
    }
    const gecor_result* result;
    check(gecor_resolve(model, workspace, turns.back().text, turns.back().size, turns.data(),
                        turns.size() - 1, nullptr, &result, &error),
          error);
    texts.clear();
  }
  std::printf("%s %zu\n", gecor_model_instruction_set(model), peak);
}
