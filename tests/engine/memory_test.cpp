// Replaces operator new, to count what the library allocates and to make allocations fail.

#include <doctest/doctest.h>

#include <cstddef>
#include <cstdlib>
#include <new>

#include "c_api.h"

using namespace c_api;

namespace {

size_t allocations = 0, bytes_allocated = 0;
size_t failing_from = SIZE_MAX;  // this allocation and all that follow

void* allocate(size_t size, size_t alignment) {
  void* block = nullptr;
  if (allocations++ >= failing_from || posix_memalign(&block, alignment, size) != 0) {
    throw std::bad_alloc();
  }
  bytes_allocated += size;
  return block;
}

// Runs `call` with memory for no allocation, then for one, and so on, until it succeeds.
// `reset` runs before each try, and `after_failure` with memory again.
template <typename Reset, typename Call, typename After>
void starve(Reset reset, Call call, After after_failure) {
  for (size_t allowed = 0;; ++allowed) {
    INFO(allowed, " allocations");
    gecor_error error;
    reset();
    failing_from = allocations + allowed;
    const gecor_status status = call(&error);
    failing_from = SIZE_MAX;
    if (status == GECOR_OK) {
      REQUIRE(allowed > 0);
      return;
    }
    REQUIRE(status == GECOR_ERROR_MEMORY);
    REQUIRE(std::string_view(error.message) == "out of memory");
    after_failure();
  }
}

gecor_status resolve_shard(const Model& model, const Workspace& workspace,
                           const gecor_options& options, gecor_error* error) {
  gecor_turn history[2];
  for (int i : {0, 1}) {
    const auto& [role, text] = kShard.history[i];
    history[i] = {role, text.data(), text.size()};
  }
  const gecor_result* result;
  return gecor_resolve(model.get(), workspace.get(), kShard.utterance.data(),
                       kShard.utterance.size(), history, 2, &options, &result, error);
}

}  // namespace

void* operator new(size_t size) { return allocate(size, alignof(std::max_align_t)); }
void* operator new[](size_t size) { return operator new(size); }
void* operator new(size_t size, std::align_val_t to) { return allocate(size, size_t(to)); }
void* operator new[](size_t size, std::align_val_t to) { return operator new(size, to); }
void operator delete(void* block) noexcept { std::free(block); }
void operator delete[](void* block) noexcept { std::free(block); }
void operator delete(void* block, size_t) noexcept { std::free(block); }
void operator delete[](void* block, size_t) noexcept { std::free(block); }
void operator delete(void* block, std::align_val_t) noexcept { std::free(block); }
void operator delete[](void* block, std::align_val_t) noexcept { std::free(block); }
void operator delete(void* block, size_t, std::align_val_t) noexcept { std::free(block); }
void operator delete[](void* block, size_t, std::align_val_t) noexcept { std::free(block); }

TEST_CASE("a failed allocation while loading is an error") {
  for (const char* path : {GECOR_FIXTURES "/v1/span.gguf", GECOR_FIXTURES "/v1/copy.gguf"}) {
    gecor_model* model;
    starve([] {}, [&](gecor_error* error) { return gecor_model_load_file(path, &model, error); },
           [&] { REQUIRE(!model); });
    gecor_model_free(model);
  }
  gecor_workspace* workspace;
  starve([] {}, [&](gecor_error* error) { return gecor_workspace_create(&workspace, error); },
         [&] { REQUIRE(!workspace); });
  gecor_workspace_free(workspace);
}

TEST_CASE("a failed allocation while resolving is an error that leaves the workspace usable") {
  for (const Model& model : resolvers()) {
    gecor_options options = default_options(model);
    options.alternatives = 2;
    Workspace workspace = new_workspace();
    const std::string expected = spelled_out(resolve(model, workspace, kShard, &options));
    starve([&] { workspace = new_workspace(); },
           [&](gecor_error* error) { return resolve_shard(model, workspace, options, error); },
           [&] { REQUIRE(spelled_out(resolve(model, workspace, kShard, &options)) == expected); });
  }
}

TEST_CASE("a warm call allocates nothing") {
  for (const Model& model : resolvers()) {
    const Workspace workspace = new_workspace();
    const gecor_options options = default_options(model);
    for (int call = 0; call < 5; ++call) {
      const size_t before = allocations;
      const gecor_status status = resolve_shard(model, workspace, options, nullptr);
      const size_t made = allocations - before;
      REQUIRE(status == GECOR_OK);
      if (call >= 2) REQUIRE(made == 0);
    }
  }
}

TEST_CASE("memory stays in proportion to the file whatever its header claims") {
  const std::string original = fixture("v1/span.gguf");
  const size_t header_size = original.rfind("decoder.") + 64;
  for (size_t at = 0; at < header_size; ++at) {
    std::string bytes = original;
    bytes[at] = 0x0f;
    bytes = repaired(bytes);
    INFO("byte ", at);
    const size_t before = bytes_allocated;
    load(bytes);
    REQUIRE(bytes_allocated - before < 16 * bytes.size());
  }
}
