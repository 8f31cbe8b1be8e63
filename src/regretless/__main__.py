"""Where the command starts. It listens for signals before it imports anything slow."""

import gc

from regretless.support.collector import collector_paused
from regretless.support.stopping import as_command, own_the_process, uninterrupted


def main() -> None:
    own_the_process()
    with as_command():
        with collector_paused():
            with uninterrupted():  # a compiled module would turn KeyboardInterrupt into ImportError
                from regretless import cli
            gc.freeze()  # what imports make lasts until exit, so no collection need look through it
        cli.main()


if __name__ == "__main__":
    main()
