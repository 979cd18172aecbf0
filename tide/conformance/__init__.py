"""Test vectors for a port of the scheduler or the calendar, and the check of its answers."""

from tide.conformance.cases import choose_cases
from tide.conformance.checking import LayerResult, Verdict, Wrong, check
from tide.conformance.layers import LAYERS, Json, layers_of, read_layers
from tide.conformance.reading import SIZE_LIMIT, read_answers
from tide.conformance.writing import spelt, vectors_keys

__all__ = [
    "LAYERS",
    "SIZE_LIMIT",
    "Json",
    "LayerResult",
    "Verdict",
    "Wrong",
    "check",
    "choose_cases",
    "layers_of",
    "read_answers",
    "read_layers",
    "spelt",
    "vectors_keys",
]
