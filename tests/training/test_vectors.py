"""`--vectors`: GloVe's text format, and a model that starts from it."""

import numpy as np
import pytest
from click.testing import CliRunner
from gecor_cli.main import main
from tiny_models import TURNS

from keras_models.datasets.errors import DataError
from keras_models.export.model_file import read_model
from keras_models.models import network
from keras_models.training.vectors import read_glove

VOCABULARY = ("<pad>", "the", "café", "absent")
PLAIN = "other 9 9\nthe 1 -2.5\ncafé 3e-1 4\n"


@pytest.mark.parametrize(
    "text",
    [
        PLAIN,
        PLAIN.replace("\n", " \r\n\r\n"),
        PLAIN.replace(" ", "\t"),
        "\ufeffthe 1 -2.5\ncafé 0.3 4",
        "3 2\n" + PLAIN,
        PLAIN.upper() + "the 7 7\n",
        PLAIN + "absent . . 5 5\n\xa0 5 5\n\udcff 5 5\n",
    ],
    ids=["plain", "windows", "tabs", "mark", "word2vec", "cased", "odd words"],
)
def test_each_word_gets_its_vector(text, tmp_path):
    path = tmp_path / "vectors.txt"
    path.write_bytes(text.encode(errors="surrogateescape"))
    np.testing.assert_allclose(read_glove(path, VOCABULARY), [[0, 0], [1, -2.5], [0.3, 4], [0, 0]])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "for no word"),
        ("other 1 2\n", "for no word"),
        ("the\n", "line 1"),
        ("the,1,2\n", "line 1"),
        ("the 1 2\ncafé 3\n", "line 2"),
        ("the 1 2\ncafé 3 x\n", "line 2"),
        ("the 1 nan\n", "line 1"),
        ("the 1 1e99\n", "line 1"),
    ],
)
@pytest.mark.filterwarnings("error")
def test_a_bad_file_is_named_with_its_line(text, cause, tmp_path):
    path = tmp_path / "vectors.txt"
    path.write_text(text, "utf-8")
    with pytest.raises(DataError, match=f"vectors.txt.* {cause}"):
        read_glove(path, VOCABULARY)


def test_rare_words_keep_the_places_that_their_vectors_give_them(tmp_path, monkeypatch):
    monkeypatch.setattr(network, "LEARNED_WORDS", 4)
    vectors, out = tmp_path / "vectors.txt", tmp_path / "model.gguf"
    vectors.write_text("paris 1 0 0\noslo 0 1 0\nlima 1 1 0\n")
    given = ["--data", TURNS, "--out", out, "--arch", "span", "--vectors", vectors, "--epochs", 3]
    done = CliRunner().invoke(main, ["train", "--float32", *map(str, given)])
    assert done.exit_code == 0, done.output
    spec, tensors = read_model(out)
    table = dict(zip(spec.vocabulary, tensors["words.weight"], strict=True))
    assert np.abs(table["lima"] - table["paris"]).max() > 0.01
    np.testing.assert_allclose(table["lima"], table["paris"] + table["oslo"], atol=1e-5)
