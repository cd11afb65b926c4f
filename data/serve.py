"""Serve the example corpus on loopback, at the paths that Wikipedia and Wikidata use.

Given a command, it runs it with both addresses in its environment, and stops when that ends.
"""

import os
import re
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote


class _Handler(SimpleHTTPRequestHandler):
    def translate_path(self, path: str) -> str:
        # Windows cannot hold a folder called Special:EntityData, so the files lie elsewhere.
        path = re.sub(r"^/wiki/Special:EntityData/", "/entities/", unquote(path))
        return super().translate_path(re.sub(r"^/wiki/([^?]+)", r"/pages/\1.html", path))

    def log_message(self, format: str, *args: object) -> None:
        pass


@contextmanager
def serving() -> Iterator[str]:
    """Serve on a free port, and give the address."""
    handler = partial(_Handler, directory=str(Path(__file__).parent))
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


if __name__ == "__main__":
    if not sys.argv[1:]:
        sys.exit("Give a command: python data/serve.py profiler crawl --names data/labels.csv")
    with serving() as address:
        mirrors = {"PROFILER_WIKIPEDIA_URL": address, "PROFILER_WIKIDATA_URL": address}
        try:
            sys.exit(subprocess.call(sys.argv[1:], env=os.environ | mirrors))
        except FileNotFoundError:
            sys.exit(f"There is no command {sys.argv[1]}. Activate the environment that has it.")
        except KeyboardInterrupt:
            sys.exit(130)
