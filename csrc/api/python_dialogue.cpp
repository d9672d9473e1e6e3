#include "api/python_dialogue.h"

#include <pybind11/stl.h>

#include "api/python_input.h"
#include "api/python_model.h"
#include "api/python_threads.h"
#include "papers/dialogue_model.h"

namespace py = pybind11;

namespace gecor {
namespace {

Words from_python(const std::vector<py::str>& texts, PythonInput& input) {
  Words words;
  for (const py::str& text : texts) words.push_back(input.text(text));
  return words;
}

py::list words_to_python(const Words& words) {
  py::list texts;
  for (std::string_view word : words) texts.append(to_python(word));
  return texts;
}

py::list decode(const DialogueModel& model, const std::vector<py::str>& request,
                const std::vector<py::str>& context, const py::function& count_matches,
                std::optional<int> beam) {
  PythonInput input;
  const Words request_words = from_python(request, input);
  const Words context_words = from_python(context, input);
  const auto look_up = [&](const Words& belief) {
    const py::gil_scoped_acquire acquire;
    const py::list words = words_to_python(belief);
    PyObject* count =
        park_at_exit([&] { return PyObject_CallOneArg(count_matches.ptr(), words.ptr()); });
    if (!count) throw py::error_already_set();
    return py::reinterpret_steal<py::object>(count).cast<int>();
  };
  DialogueTurn turn;
  {
    const WithoutGil released;
    turn = model.decode(request_words, context_words, look_up, beam);
  }
  py::list outputs;
  for (const Written* written : {&turn.belief, &turn.rewrite, &turn.reply}) {
    outputs.append(py::make_tuple(words_to_python(written->words), written->log_probability));
  }
  return outputs;
}

}  // namespace

void bind_dialogue_model(py::module_& module) {
  bind_model<DialogueModel>(module, "DialogueModel")
      .def_property_readonly("rewrites", &DialogueModel::rewrites)
      .def_property_readonly("utterance_limit", &DialogueModel::utterance_limit)
      .def_property_readonly("history_limit", &DialogueModel::history_limit)
      .def("decode", decode);
}

}  // namespace gecor
