from keras_models.papers.digest import digest
from keras_models.spec import Decoding, ModelSpec, Sizes
from keras_models.training.recipes import Schedule


def test_a_run_keeps_the_name_that_the_first_release_gave_it():
    spec = ModelSpec("responder", Sizes(9, 19, 21), Decoding(1, 5, 0.0), ("<pad>", "é"))
    responder = digest(spec, Schedule(5, 2e-3, 0.1), [[("hi", "hello")]])
    assert responder == "461a81c8021d7c2089ebcf86fc6d6993b25a5fd9fd55b7f1fac316809712bddc"
    dialogue = digest(("tscp", None, 0, None, Sizes(50, 50, 50)), {"0": []})
    assert dialogue == "cfa5ea1d1037a5d84a7a83f60be48454d74b02828bd9b071e5749ac75594913c"
