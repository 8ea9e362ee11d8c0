"""The `jevc` program. The quick paths come before the command line proper is imported."""

import gc
import sys


def main() -> None:
    # Most of what jevc allocates lives to the end, so frequent collections only cost time.
    gc.set_threshold(200_000)
    try:
        _run(sys.argv[1:])
    finally:
        gc.freeze()  # spares the collection at exit


def _run(arguments: list[str]) -> None:
    if arguments == ["--hook"]:  # it runs before every tool call
        from jevc.cli import hook

        hook.serve()
        return
    if arguments == ["--claude-hook"]:  # what the scripts of the first release run
        from jevc.cli import claude_hook

        claude_hook.serve()
        return
    if arguments[:1] == ["enforce"]:  # it runs on every commit
        from jevc.cli import commit_hook

        commit_hook.serve(arguments[1:])
        return
    if arguments[:1] in (["check"], ["compile"]):
        from jevc.cache.whole_run import replay

        if replay():
            return
    from jevc.cli.main import run

    run()


if __name__ == "__main__":
    main()
