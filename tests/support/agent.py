"""A stand-in for the command of `--with`."""

import json
import shlex


def agent(folder, *replies):
    """A command that logs each request as `requestN`, and gives the next reply or the last."""
    for number, reply in enumerate(replies):
        text = reply if isinstance(reply, str) else json.dumps(reply)
        (folder / f"reply{number}").write_text(text)
        (folder / "last").write_text(text)
    script = folder / "agent.sh"
    script.write_text(
        f"cd {shlex.quote(str(folder))}\n"
        'n=0; while [ -e "request$n" ]; do n=$((n + 1)); done\n'
        'cat > "request$n"\n'
        'if [ -e "reply$n" ]; then cat "reply$n"; else cat last; fi\n'
    )
    return shlex.join(["sh", str(script)])
