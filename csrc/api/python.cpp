// gecor_infer._engine. Its types are in gecor_infer/_engine.pyi.

#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <algorithm>

#include "api/python_dialogue.h"
#include "api/python_input.h"
#include "api/python_model.h"
#include "api/python_threads.h"
#include "errors.h"
#include "papers/responder.h"
#include "resolve/batch.h"
#include "text/cues.h"
#include "text/features.h"
#include "text/lexicon.h"

namespace py = pybind11;

namespace gecor {
namespace {

// Only engine code runs while it is in use, so a call cannot be re-entered.
Workspace& workspace() {
  thread_local Workspace own;
  return own;
}

// Values too large for an int become ones that the engine's own checks refuse.
int whole_number(py::handle value, const char* name, int fallback) {
  if (value.is_none()) return fallback;
  if (!PyIndex_Check(value.ptr()) || PyBool_Check(value.ptr())) {
    throw InputError(std::string(name) + " must be a whole number");
  }
  const Py_ssize_t number = PyNumber_AsSsize_t(value.ptr(), nullptr);
  if (PyErr_Occurred()) throw py::error_already_set();
  return static_cast<int>(std::clamp<Py_ssize_t>(number, -1, INT32_MAX));
}

Options read_options(const Model& model, py::handle beam, py::handle alternatives,
                     py::handle min_confidence, py::handle terms, py::handle only) {
  Options options{whole_number(beam, "beam", model.defaults.beam),
                  whole_number(alternatives, "alternatives", model.defaults.alternatives),
                  model.defaults.min_confidence};
  if (!min_confidence.is_none()) {
    // A value that is no number reads as -1.
    options.min_confidence =
        static_cast<float>(std::clamp(PyFloat_AsDouble(min_confidence.ptr()), -1.0, 2.0));
    PyErr_Clear();
  }
  if (!terms.is_none() && !PyBool_Check(terms.ptr()))
    throw InputError("terms must be true or false");
  options.terms = terms.ptr() == Py_True;
  const auto named = [&](const char* name) {
    return PyUnicode_Check(only.ptr()) && PyUnicode_CompareWithASCIIString(only.ptr(), name) == 0;
  };
  if (named("references")) {
    options.only = Only::kReferences;
  } else if (named("disfluencies")) {
    options.only = Only::kDisfluencies;
  } else if (!only.is_none()) {
    throw InputError("only must be \"references\" or \"disfluencies\"");
  }
  check_options(options);
  return options;
}

py::object source_to_python(const Request& request, const std::optional<Source>& source) {
  if (!source) return py::none();
  std::string_view text = request.utterance;
  for (const Turn& turn : request.turns) {
    if (turn.index == source->turn) text = turn.text;
  }
  return py::make_tuple(source->turn, code_points(text, source->start),
                        code_points(text, source->end));
}

py::tuple result_to_python(const Request& request, const Result& result) {
  py::list edits, alternatives, terms;
  const std::string_view text = result.text;
  for (const Edit& edit : result.edits) {
    edits.append(py::make_tuple(
        code_points(request.utterance, edit.start), code_points(request.utterance, edit.end),
        to_python(text.substr(edit.text_start, edit.text_end - edit.text_start)),
        source_to_python(request, edit.source)));
  }
  for (const Alternative& alternative : result.alternatives) {
    alternatives.append(py::make_tuple(to_python(alternative.text), alternative.confidence));
  }
  for (const Term& term : result.terms)
    terms.append(py::make_tuple(to_python(term.text), term.weight));
  return py::make_tuple(to_python(text), result.confidence, edits, alternatives,
                        static_cast<int>(result.skipped), terms);
}

py::tuple resolve(const Model& model, py::handle utterance, py::handle history, py::handle beam,
                  py::handle alternatives, py::handle min_confidence, py::handle terms,
                  py::handle only) {
  const Options options = read_options(model, beam, alternatives, min_confidence, terms, only);
  PythonInput input;
  Request request;
  Result result;
  input.read(utterance, history, model.limits.turns, request);
  {
    const WithoutGil released;
    workspace().resolve(model, request, options, result);
  }
  return result_to_python(request, result);
}

// Gives each result to `wrap`, while any other threads are still resolving.
py::list resolve_many(const Model& model, const py::list& items, size_t first_index,
                      py::handle wrap, py::handle threads, py::handle beam, py::handle alternatives,
                      py::handle min_confidence, py::handle terms, py::handle only) {
  const Options options = read_options(model, beam, alternatives, min_confidence, terms, only);
  const int thread_count = whole_number(threads, "threads", 1);
  PythonInput input;
  std::vector<Request> requests(items.size());
  for (size_t i = 0; i < requests.size(); ++i) {
    try {
      const py::object item = items[i];
      if ((!PyTuple_Check(item.ptr()) && !PyList_Check(item.ptr())) || py::len(item) != 2) {
        throw InputError("expected a pair of an utterance and a history");
      }
      const py::tuple pair(item);
      input.read(pair[0], pair[1], model.limits.turns, requests[i]);
    } catch (const InputError& error) {
      throw InputError("item " + std::to_string(first_index + i) + ": " + error.what());
    }
  }
  Batch batch(model, requests, options, thread_count);
  py::list answers;
  for (size_t i = 0, ready = 0; i < requests.size();) {
    {
      const WithoutGil released;
      ready = batch.work(workspace());
    }
    for (; i < ready; ++i) {
      const py::tuple raw = result_to_python(requests[i], batch[i]);
      PyObject* answer = park_at_exit([&] { return PyObject_CallOneArg(wrap.ptr(), raw.ptr()); });
      if (!answer) throw py::error_already_set();
      answers.append(py::reinterpret_steal<py::object>(answer));
    }
  }
  return answers;
}

py::list search(const Model& model, py::handle utterance, py::handle history, int beam,
                bool best_only) {
  PythonInput input;
  Request request;
  input.read(utterance, history, model.limits.turns, request);
  Workspace own;
  py::list hypotheses;
  BeamSearch* done = own.search(model, request, {beam, best_only ? 0 : 1, 0});
  if (!done) return hypotheses;
  for (const Hypothesis& hypothesis : done->finished()) {
    py::list actions;
    for (const Action& action : done->actions(hypothesis))
      actions.append(py::make_tuple(action.first, action.second));
    hypotheses.append(py::make_tuple(actions, hypothesis.log_probability));
  }
  return hypotheses;
}

std::vector<float> needs(const Model& model, py::handle utterance, py::handle history) {
  PythonInput input;
  Request request;
  input.read(utterance, history, model.limits.turns, request);
  Workspace own;
  if (!model.network->scores_needs() || !own.search(model, request, {1, 0, 0})) return {};
  return own.needs();
}

py::list respond(const Responder& responder, const std::vector<py::str>& texts, bool every_turn) {
  PythonInput input;
  std::vector<std::string_view> turns;
  for (const py::str& text : texts) turns.push_back(input.text(text));
  std::vector<Reply> replies;
  {
    const WithoutGil released;
    replies = responder.respond(turns, every_turn);
  }
  py::list answers;
  for (const Reply& reply : replies) {
    answers.append(py::make_tuple(to_python(reply.text), reply.log_probability));
  }
  return answers;
}

py::dict describe(const Model& model) {
  using namespace py::literals;
  return py::dict(
      "architecture"_a = model.file.string("gecor.architecture"),
      "number_type"_a = model.file.quantised() ? "int8" : "float32",
      "weights"_a = model.file.weight_count(), "bytes"_a = model.file.bytes().size(),
      "vocabulary"_a = model.vocabulary.size(), "max_utterance_tokens"_a = kMaxUtteranceTokens,
      "beam"_a = model.defaults.beam, "min_confidence"_a = model.defaults.min_confidence,
      "instruction_set"_a = model.kernels.name,
      "licence"_a =
          model.file.has("general.license") ? model.file.string("general.license") : "not stated");
}

py::list split(const py::str& text) {
  PythonInput input;
  std::vector<Token> tokens;
  tokenize(input.text(text), SIZE_MAX, tokens);
  py::list words;
  for (const Token& token : tokens) words.append(to_python(token.text));
  return words;
}

py::object read_window(py::handle utterance, py::handle history, const std::array<int, 7>& sizes,
                       int affix_buckets) {
  const WindowLimits limits{sizes[0], sizes[1], sizes[2], sizes[3], sizes[4], sizes[5], sizes[6]};
  if (*std::min_element(sizes.begin(), sizes.end() - 1) < 1 || affix_buckets < 1 ||
      limits.utterance >= kMaxWindow - limits.history) {
    throw InputError("the window's limits are out of range");
  }
  PythonInput input;
  Request request;
  Window window;
  input.read(utterance, history, limits.turns, request);
  if (!window.read(request, limits)) return py::none();
  std::vector<Features> features(window.size());
  extract_features(window, affix_buckets, features.data());
  std::vector<Cues> cues(window.size());
  extract_cues(window, cues.data());
  py::list texts, words;
  std::string continues;
  for (int i = 0; i < window.size(); ++i) {
    texts.append(to_python(window[i].text));
    words.append(to_python(fold(window[i].text)));
    continues += static_cast<char>(window.continues(i));
  }
  const auto packed = [](const auto& rows) {
    return py::bytes(reinterpret_cast<const char*>(rows.data()), rows.size() * sizeof(rows[0]));
  };
  return py::make_tuple(texts, words, window.utterance_start(), py::bytes(continues),
                        packed(features), packed(cues));
}

void translate_error(std::exception_ptr thrown) {
  const auto raise = [](const char* name, const Error& error) {
    py::set_error(py::module_::import("gecor_infer.errors").attr(name), error.what());
  };
  try {
    std::rethrow_exception(thrown);
  } catch (const ModelError& error) {
    raise("ModelError", error);
  } catch (const InputError& error) {
    raise("InputError", error);
  } catch (const Error& error) {
    raise("GecorError", error);
  }
}

}  // namespace
}  // namespace gecor

PYBIND11_MODULE(_engine, module, py::mod_gil_not_used()) {
  using namespace gecor;
  py::register_local_exception_translator(translate_error);
  bind_model<Model>(module, "Model")
      .def("to_bytes", [](const Model& model) { return py::bytes(model.file.bytes()); })
      .def("describe", describe)
      .def("resolve", resolve)
      .def("resolve_batch", resolve_many)
      .def("search", search)
      .def("needs", needs);
  bind_model<Responder>(module, "Responder").def("respond", respond);
  bind_dialogue_model(module);
  module.def("check_model_size", check_model_size);
  module.def("tokenize", split);
  module.def("fold", [](const py::str& word) { return to_python(fold(PythonInput().text(word))); });
  module.def("read_window", read_window);
  module.def("feature_rows", feature_rows);
  module.def("cue_rows", cue_rows);
  module.def("asks", [](const py::str& text) {
    PythonInput input;
    std::vector<Token> tokens;
    tokenize(input.text(text), SIZE_MAX, tokens);
    return !tokens.empty() && asks(tokens.front(), tokens.back());
  });
  module.def("instruction_sets", [] {
    std::vector<std::string> names;
    for (const Kernels* kernels : supported_kernels()) names.push_back(kernels->name);
    return names;
  });
}
