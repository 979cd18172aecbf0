"""Findings in the formats that code hosts show on a pull request."""

import hashlib
import os
import re
import sys
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any
from urllib.parse import quote

from tide import __version__
from tide.source import Finding, Rule, read_bytes
from tide.source.values import visible

_MESSAGE_ESCAPES = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_PROPERTY_ESCAPES = _MESSAGE_ESCAPES | str.maketrans({":": "%3A", ",": "%2C"})
_HASHED_UNITS, _HASH_BASE, _END_OF_FILE = 100, 37, 0xFFFF


def github_annotations(findings: Sequence[Finding]) -> Iterator[str]:
    """A workflow command for each finding.

    Errors come first, since GitHub shows only ten annotations of a level in each step.
    """
    for finding in sorted(findings, key=lambda finding: finding.severity):
        properties = {
            "file": _repository_path(finding.path),
            "line": str(finding.line),
            "col": str(finding.column),
            "title": finding.rule,
        }
        listed = ",".join(f"{k}={v.translate(_PROPERTY_ESCAPES)}" for k, v in properties.items())
        message = f"{finding.message}\n{finding.why}\n{finding.help}".translate(_MESSAGE_ESCAPES)
        yield visible(f"::{finding.severity} {listed}::{message}") + "\n"


def gitlab_report(findings: Sequence[Finding]) -> list[dict[str, Any]]:
    return [
        {
            "description": f"{finding.message} {finding.help}",
            "check_name": finding.rule,
            "fingerprint": fingerprint,
            "severity": "major" if finding.severity == "error" else "minor",
            "location": {"path": _repository_path(finding.path), "lines": {"begin": finding.line}},
        }
        for finding, fingerprint in _fingerprinted(findings)
    ]


def sarif_log(findings: Sequence[Finding], rules: Mapping[str, Rule]) -> dict[str, Any]:
    described = [
        {
            "id": rule.name,
            "shortDescription": {"text": rule.summary},
            "fullDescription": {"text": f"{rule.summary} {rule.why}"},
            "help": {"text": _help(rule)},
            "defaultConfiguration": {"level": rule.severity},
        }
        for rule in rules.values()
    ]
    hashes = {path: _line_hashes(path) for path in {finding.path for finding in findings}}
    run = {
        "tool": {"driver": {"name": "tide", "version": __version__, "rules": described}},
        "columnKind": "unicodeCodePoints",
        "results": [
            _sarif_result(finding, fingerprint, hashes[finding.path].get(finding.line))
            for finding, fingerprint in _fingerprinted(findings)
        ],
    }
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    return {"$schema": schema, "version": "2.1.0", "runs": [run]}


def _help(rule: Rule) -> str:
    """A rule's help, which points to `tide rules` if that has an example of it."""
    return f"{rule.why} Run `tide rules {rule.name}` for more." if rule.example else rule.why


def _sarif_result(finding: Finding, fingerprint: str, line_hash: str | None) -> dict[str, Any]:
    location = {
        "artifactLocation": {"uri": quote(os.fsencode(_repository_path(finding.path)))},
        "region": {
            "startLine": finding.line,
            "startColumn": finding.column,
            "endLine": finding.end_line,
            "endColumn": finding.end_column,
        },
    }
    return {
        "ruleId": finding.rule,
        "level": finding.severity,
        "message": {"text": f"{finding.message} {finding.help}"},
        "locations": [{"physicalLocation": location}],
        # GitHub's code scanning reads only the second.
        "partialFingerprints": {
            "tide/v1": fingerprint,
            "primaryLocationLineHash": line_hash or fingerprint,
        },
    }


def _line_hashes(path: str) -> dict[int, str]:
    """Each line's hash as GitHub's upload action works it out, which warns of any other.

    It is a polynomial of the next 100 UTF-16 units that are not blanks, and a count of repeats.
    """
    if not (os.path.isfile(path) and os.access(path, os.R_OK)):
        return {}
    text = re.sub(r"\r\n?", "\n", read_bytes(path).decode(errors="replace"))
    packed = re.sub(r"[ \t]", "", text).encode(f"utf-16-{sys.byteorder[0]}e")
    units = [*memoryview(packed).cast("H"), _END_OF_FILE, *[0] * _HASHED_UNITS]
    starts = [0, *(place + 1 for place, unit in enumerate(units) if unit == ord("\n"))]
    seen: Counter[int] = Counter()
    hashes = {}
    for line, start in enumerate(starts, 1):
        value = 0
        for unit in units[start : start + _HASHED_UNITS]:
            value = (value * _HASH_BASE + unit) % 2**64
        seen[value] += 1
        hashes[line] = f"{value:x}:{seen[value]}"
    return hashes


def _fingerprinted(findings: Sequence[Finding]) -> Iterator[tuple[Finding, str]]:
    """Each finding with a distinct fingerprint, which stays when lines are added above it."""
    seen: Counter[tuple[str, ...]] = Counter()
    for finding in findings:
        identity = (_repository_path(finding.path), finding.rule, finding.key)
        seen[identity] += 1
        yield finding, hashlib.sha256(ascii((*identity, seen[identity])).encode()).hexdigest()


def _repository_path(path: str) -> str:
    """From the repository's root, wherever the command is run."""
    if path.startswith("<"):  # standard input
        return path
    folders = Path(os.path.abspath(path)).parents
    root = _root_among(folders) or os.curdir
    try:
        return os.path.relpath(path, root).replace(os.sep, "/")
    except ValueError:  # on another Windows drive
        return path


def _root_among(folders: Sequence[Path]) -> Path | None:
    """The repository's root.

    A job's folder may hold the clone in a subfolder. A submodule has a .git file.
    """
    named = (os.environ.get(name) for name in ("GITHUB_WORKSPACE", "CI_PROJECT_DIR"))
    job_folders = {os.path.realpath(folder) for folder in named if folder}
    job_folder = next((f for f in folders if os.path.realpath(f) in job_folders), None)
    is_repository = os.path.isdir if job_folder else os.path.exists
    return next((f for f in folders if f == job_folder or is_repository(f / ".git")), None)
