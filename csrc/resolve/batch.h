#pragma once

#include <vector>

#include "resolve/resolver.h"

namespace gecor {

constexpr int kMaxThreads = 256;

// Throws InputError.
void check_threads(int threads);

// Resolves on the calling thread, which uses `workspace`, and on up to `threads` - 1 more, as
// cores allow. They last for this call only, so a process may fork between calls.
std::vector<Result> resolve_batch(const Model& model, const std::vector<Request>& requests,
                                  const Options& options, int threads, Workspace& workspace);

}  // namespace gecor
