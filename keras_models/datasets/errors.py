"""The error for training and evaluation data."""

from gecor_infer.errors import InputError


class DataError(InputError):
    """A data set is unknown, missing, damaged or cannot be downloaded."""
