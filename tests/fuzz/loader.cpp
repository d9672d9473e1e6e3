#include "c_api.h"
#include "targets.h"

using namespace c_api;

void fuzz_loader(std::string_view input) {
  const Model model = load(repaired(std::string(input)));
  if (!model) return;
  static const Workspace workspace = new_workspace();
  gecor_options options = default_options(model);
  options.alternatives = input.back() & 1;  // The checksum's own bytes are free to choose.
  resolve(model, workspace, kShard, &options);
}
