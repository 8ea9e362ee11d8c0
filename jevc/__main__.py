"""The `jevc` program."""

import gc
import sys


def main() -> None:
    if sys.argv[1:] == ["--claude-hook"]:  # it runs before every tool call, and needs no click
        gc.disable()
        from jevc.cli.claude_hook import serve

        serve()
        gc.freeze()  # spares the collection at exit
        return
    from jevc.cli.main import run

    run()


if __name__ == "__main__":
    main()
