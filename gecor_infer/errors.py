"""The errors that GECOR raises."""


class GecorError(Exception):
    """The base of every error that GECOR raises."""


class ModelError(GecorError):
    """A model file is missing, damaged, too large or from a newer release."""


class InputError(GecorError):
    """A turn, a history, an option or a data file cannot be used."""
