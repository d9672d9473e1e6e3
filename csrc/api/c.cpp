// The functions of gecor.h. No exception leaves them.

#include <cstddef>
#include <cstdio>
#include <cstring>
#include <new>

#include "api/c_result.h"
#include "errors.h"
#include "gecor.h"
#include "resolve/resolver.h"

struct gecor_model {
  explicit gecor_model(gecor::ModelFile file)
      : engine(std::move(file)), architecture(engine.file.string("gecor.architecture")) {}

  const gecor::Model engine;
  const std::string architecture;
};

struct gecor_workspace {
  gecor::Workspace engine;
  gecor::Request request;
  gecor::Result result;
  gecor::CResult published;  // Written last, because the request may point into it.
};

namespace gecor {
namespace {

static_assert(static_cast<int>(Role::kUser) == GECOR_ROLE_USER &&
              static_cast<int>(Role::kAssistant) == GECOR_ROLE_ASSISTANT &&
              static_cast<int>(Role::kOther) == GECOR_ROLE_OTHER);
static_assert(static_cast<int>(Only::kReferences) == GECOR_ONLY_REFERENCES &&
              static_cast<int>(Only::kDisfluencies) == GECOR_ONLY_DISFLUENCIES);

template <typename Body>
gecor_status guarded(gecor_error* error, Body body) {
  const auto report = [&](gecor_status status, const char* message) {
    if (error) std::snprintf(error->message, sizeof error->message, "%s", message);
    return status;
  };
  try {
    body();
  } catch (const ModelError& thrown) {
    return report(GECOR_ERROR_MODEL, thrown.what());
  } catch (const InputError& thrown) {
    return report(GECOR_ERROR_INPUT, thrown.what());
  } catch (const std::bad_alloc&) {
    return report(GECOR_ERROR_MEMORY, gecor_status_name(GECOR_ERROR_MEMORY));
  } catch (const std::exception& thrown) {
    return report(GECOR_ERROR_OTHER, thrown.what());
  }
  if (error) error->message[0] = '\0';
  return GECOR_OK;
}

template <typename T>
T& required(T* pointer, const char* name) {
  if (!pointer) throw InputError(std::string(name) + " is NULL");
  return *pointer;
}

// An argument that the function sets, and that stays NULL if it fails.
template <typename T>
T*& output(T** pointer, const char* name) {
  return required(pointer, name) = nullptr;
}

std::string_view view(const void* data, size_t size, const char* name) {
  return size == 0 ? "" : std::string_view(&required(static_cast<const char*>(data), name), size);
}

// A caller's struct may end after the fields of any release, with its padding.
void check_options_size(size_t size) {
  constexpr size_t kAlign = alignof(gecor_options);
  constexpr size_t kSmallest = (offsetof(gecor_options, terms) + kAlign - 1) / kAlign * kAlign;
  if (size == sizeof(gecor_options) || size == kSmallest) return;
  throw InputError("the options have size " + std::to_string(size) + ", not " +
                   std::to_string(sizeof(gecor_options)) +
                   ": call gecor_options_init, and upgrade libgecor if gecor.h is newer");
}

Options read_options(const gecor_options& options) {
  check_options_size(options.size);
  Options read{options.beam, options.alternatives, options.min_confidence};
  if (options.size < sizeof options) return read;
  if (options.only < GECOR_ONLY_NONE || options.only > GECOR_ONLY_DISFLUENCIES) {
    throw InputError("only must be a gecor_only");
  }
  read.terms = options.terms != 0;
  read.only = static_cast<Only>(options.only);
  return read;
}

Message read_turn(const gecor_turn* history, size_t index) {
  const gecor_turn& turn = history[index];
  const auto refuse = [&](const char* cause) {
    throw InputError("history[" + std::to_string(index) + "] " + cause);
  };
  if (turn.role < GECOR_ROLE_USER || turn.role > GECOR_ROLE_OTHER) refuse("has an unknown role");
  if (!turn.text && turn.size > 0) refuse("has a size, but its text is NULL");
  return {static_cast<Role>(turn.role), {turn.text, turn.size}};
}

}  // namespace
}  // namespace gecor

using namespace gecor;

const char* gecor_version(void) { return GECOR_VERSION; }

const char* gecor_status_name(gecor_status status) {
  switch (status) {
    case GECOR_OK:
      return "success";
    case GECOR_ERROR_MODEL:
      return "bad model";
    case GECOR_ERROR_INPUT:
      return "bad input";
    case GECOR_ERROR_MEMORY:
      return "out of memory";
    default:
      return "other error";
  }
}

gecor_status gecor_model_load_file(const char* path, gecor_model** model, gecor_error* error) {
  return guarded(error, [&] {
    gecor_model*& loaded = output(model, "model");
    loaded = new gecor_model(read_model_file(&required(path, "path")));
  });
}

gecor_status gecor_model_load_memory(const void* bytes, size_t size, gecor_model** model,
                                     gecor_error* error) {
  return guarded(error, [&] {
    gecor_model*& loaded = output(model, "model");
    loaded = new gecor_model(copy_model_bytes(view(bytes, size, "bytes")));
  });
}

void gecor_model_free(gecor_model* model) { delete model; }

const char* gecor_model_architecture(const gecor_model* model) {
  return model ? model->architecture.c_str() : "";
}

const char* gecor_model_instruction_set(const gecor_model* model) {
  return model ? model->engine.kernels.name : "";
}

gecor_status gecor_workspace_create(gecor_workspace** workspace, gecor_error* error) {
  return guarded(error, [&] {
    gecor_workspace*& created = output(workspace, "workspace");
    created = new gecor_workspace;
  });
}

void gecor_workspace_free(gecor_workspace* workspace) { delete workspace; }

gecor_status gecor_options_init(const gecor_model* model, gecor_options* options, size_t size,
                                gecor_error* error) {
  return guarded(error, [&] {
    const Options& defaults = required(model, "model").engine.defaults;
    check_options_size(size);
    const gecor_options filled{size, defaults.beam,  defaults.alternatives, defaults.min_confidence,
                               0,    GECOR_ONLY_NONE};
    std::memcpy(&required(options, "options"), &filled, size);
  });
}

gecor_status gecor_resolve(const gecor_model* model, gecor_workspace* workspace,
                           const char* utterance, size_t utterance_size, const gecor_turn* history,
                           size_t history_count, const gecor_options* options,
                           const gecor_result** result, gecor_error* error) {
  return guarded(error, [&] {
    const gecor_result*& answer = output(result, "result");
    const Model& engine = required(model, "model").engine;
    gecor_workspace& own = required(workspace, "workspace");
    if (history_count > 0) required(history, "history");
    own.request.utterance = view(utterance, utterance_size, "utterance");
    const auto turn_at = [&](size_t index) { return read_turn(history, index); };
    select_turns(history_count, turn_at, engine.limits.turns, own.request);
    own.engine.resolve(engine, own.request, options ? read_options(*options) : engine.defaults,
                       own.result);
    answer = &own.published.assign(own.result);
  });
}
