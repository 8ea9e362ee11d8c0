"""BuildGrid, a real server of Bazel's remote cache protocol, on loopback."""

import socket
import subprocess
import time
from contextlib import contextmanager

from tests.support.machine import TOOLS, program

_SETTINGS = """\
server:
  - !channel {{address: "127.0.0.1:{port}", insecure-mode: true}}
authorization: {{method: none}}
monitoring: {{enabled: false}}
storages:
  - !lru-storage &storage {{size: 512M}}
caches:
  - !lru-action-cache &actions {{storage: *storage, max-cached-refs: 1024}}
instances:
  - name: ''
    services:
      - !cas {{storage: *storage}}
      - !bytestream {{storage: *storage}}
      - !action-cache {{cache: *actions}}
thread-pool-size: 50
"""


@contextmanager
def remote_cache(folder):
    """Yields its address."""
    command = [program("bgd", TOOLS / "buildgrid/bin"), "server", "start", "buildgrid.yaml"]
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    (folder / "buildgrid.yaml").write_text(_SETTINGS.format(port=port))
    with subprocess.Popen(command, cwd=folder) as server:
        try:
            while not _is_listening(port):
                assert server.poll() is None, "the cache server did not start"
                time.sleep(0.2)
            yield f"grpc://127.0.0.1:{port}"
        finally:
            server.kill()


def _is_listening(port):
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0
