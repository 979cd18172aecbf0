"""A file as users saved it, to data with positions. Internal, but for what `tide` exports."""

from tide.source.document import Document
from tide.source.findings import ConfigError, Finding, KeyPath, Problem, Rule, Span, place_findings
from tide.source.section import Section
from tide.source.text import SIZE_LIMIT, decode, read_bytes
from tide.source.values import BadValue

__all__ = [
    "SIZE_LIMIT",
    "BadValue",
    "ConfigError",
    "Document",
    "Finding",
    "KeyPath",
    "Problem",
    "Rule",
    "Section",
    "Span",
    "decode",
    "place_findings",
    "read_bytes",
]
