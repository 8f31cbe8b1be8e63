"""Where the command starts. It listens for signals before it imports anything slow."""

from regretless.support.stopping import as_command, own_the_process, uninterrupted


def main() -> None:
    own_the_process()
    with as_command():
        with uninterrupted():  # a compiled module would turn KeyboardInterrupt into ImportError
            from regretless import cli
        cli.main()


if __name__ == "__main__":
    main()
