"""Where the process starts. It imports little, since a worker process imports it too."""

import gc
import sys


def run() -> None:
    gc.disable()  # until the command begins: collecting would slow start-up by a tenth
    try:
        from tide_cli.app import main

        main()
    except KeyboardInterrupt:  # while it was still loading, or already leaving
        sys.exit(130)


if __name__ == "__main__":
    run()
