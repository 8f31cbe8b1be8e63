"""Where the command starts. It listens for signals before it imports anything slow."""

import signal

from regretless.support.stopping import as_command, uninterrupted


def main() -> None:
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # so that Python prints no traceback while it shuts down
    with as_command():
        with uninterrupted():  # a compiled module would turn KeyboardInterrupt into ImportError
            from regretless import cli
        cli.main()


if __name__ == "__main__":
    main()
