"""Where the command starts. It listens for signals before it imports anything slow."""

import gc

from regretless.support.stopping import as_command, own_the_process, uninterrupted


def main() -> None:
    own_the_process()
    with as_command():
        gc.disable()  # what imports make lasts until exit, so no collection need look through it
        with uninterrupted():  # a compiled module would turn KeyboardInterrupt into ImportError
            from regretless import cli
        gc.freeze()
        gc.enable()
        cli.main()


if __name__ == "__main__":
    main()
