import json

import pytest

from tide.conformance.suite import suite

_WRITTEN = {}


@pytest.fixture(scope="session")
def saves_files():
    """The suite's files of saves, with some random cases."""
    return {file.name: file.to_dict() for file in suite(layers="saves", random=10)}


@pytest.fixture
def vectors(run, write):
    """A config's vectors as data, a fresh copy each time."""

    def vectors(config, *options):
        if (config, options) not in _WRITTEN:
            result = run("vectors", write(config), *options)
            assert result.status == 0, result.err
            _WRITTEN[config, options] = result.out
        return json.loads(_WRITTEN[config, options])

    return vectors


@pytest.fixture
def verify(run, write):
    def verify(file, *options):
        content = file if isinstance(file, str | bytes) else json.dumps(file)
        return run("verify", write(content, "answers.json"), *options)

    return verify
