"""The real command, forked from a process that has done its imports, which are most of a short run.

A test still gets a process of its own, with its own arguments, folder, environment, umask, streams and
exit status. But all share one seed for `hash` and find every module imported, so a result that follows a set's
order, or a missing or circular import, shows only under `pytest --fresh-processes`. That starts the installed
command each time, as every system but Linux does. Any signal to the stand-in that ends it kills the command.
"""

import marshal
import os
import selectors
import signal
import socket
import subprocess
import sys
import tempfile
from contextlib import contextmanager, suppress

# It stands in for the command: it hands over its streams, and ends as the forked process does.
_STAND_IN = """
import _signal, _socket, marshal, posix, sys
link = _socket.socket(_socket.AF_UNIX, _socket.SOCK_SEQPACKET)
link.connect(sys.argv[1])
streams = b"".join(number.to_bytes(4, sys.byteorder) for number in range(3))
call = marshal.dumps((sys.argv[2:], posix.getcwd(), posix.environ, posix.umask(0)))
link.sendmsg([call], [(_socket.SOL_SOCKET, _socket.SCM_RIGHTS, streams)])
status = int(link.recv(9))
if status < 0:
    if -status != _signal.SIGKILL:  # Python handles or ignores some, and would then end with another status.
        _signal.signal(-status, _signal.SIG_DFL)
    posix.kill(posix.getpid(), -status)
posix._exit(status)
"""
_LIBRARIES = (
    "multiprocessing.connection filelock frontmatter hashlib platformdirs rapidfuzz.process ruamel.yaml"
)
# The extra `semantic` may be absent, and its libraries start threads, which a fork would lose.
_OPTIONAL = ("huggingface_hub", "numpy", "onnxruntime", "tokenizers")
_READ_AT_START = ("PYTHON", "LANG", "LC_", "TZ")
_MOST_WORDS = 10_000  # In characters. A longer call would not fit one message.
_running = {}


def command_for(executable, words=(), env=None, **options):
    """Return what to start. It is the executable itself where a test sets what only a new process would see."""
    is_plain = options.keys() <= {"input", "cwd"} and sum(map(len, words)) < _MOST_WORDS
    if _running and is_plain and _start_of(os.environ if env is None else env) == _running["start"]:
        return [sys.executable, "-IS", "-c", _STAND_IN, _running["address"], executable, *words]
    return [executable, *words]


def _start_of(environment):
    return {name: value for name, value in environment.items() if name.startswith(_READ_AT_START)}


@contextmanager
def preloaded():
    with (
        tempfile.TemporaryDirectory() as folder,
        socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET) as door,
    ):
        door.bind(address := os.path.join(folder, "door"))
        door.listen(100)
        command = [sys.executable, "-P", __file__, str(door.fileno())]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        with subprocess.Popen(command, **pipes, pass_fds=[door.fileno()]) as server:
            door.close()
            assert server.stdout.readline(), "The package could not be imported. The error is on stderr."
            _running.update(address=address, start=_start_of(os.environ))
            try:
                yield
            finally:
                _running.clear()


def _import_all():
    import gc
    import importlib
    import pkgutil

    import uds_lsp

    sys.modules.update(dict.fromkeys(_OPTIONAL))  # So the same is imported with and without them.
    ours = (one.name for one in pkgutil.walk_packages(uds_lsp.__path__, "uds_lsp."))
    for name in (*_LIBRARIES.split(), *ours):
        try:
            if not name.endswith(("__main__", ".windows")):
                importlib.import_module(name)
        except ModuleNotFoundError as error:
            if error.name not in _OPTIONAL:
                raise
    for name in _OPTIONAL:
        del sys.modules[name]
    gc.freeze()


def _serve(door):
    """Fork for each call. Return the call in the forked process, and None once the tests have ended."""
    selector, links = selectors.DefaultSelector(), {}
    for source in (door, sys.stdin):
        selector.register(source, selectors.EVENT_READ)
    while True:
        key = selector.select()[0][0]
        if key.fileobj is sys.stdin:
            for process in links:  # A test that was cut short has left them.
                os.kill(process, signal.SIGKILL)
            return None
        if key.fileobj is door:
            link = door.accept()[0]
            call, streams, _, _ = socket.recv_fds(link, 2**18, 3)
            if not call:
                link.close()
                continue
            if (process := os.fork()) == 0:
                for one in (selector, door, link, *links.values()):
                    one.close()
                for number, stream in enumerate(streams):
                    os.dup2(stream, number)
                os.closerange(3, 1024)
                return marshal.loads(call)
            for stream in streams:
                os.close(stream)
            links[process] = link
            for source in (link, os.pidfd_open(process)):
                selector.register(source, selectors.EVENT_READ, process)
        elif (link := links[key.data]) is key.fileobj:  # The stand-in was killed.
            selector.unregister(link)
            link.close()
            os.kill(key.data, signal.SIGKILL)
        else:
            selector.unregister(key.fd)
            os.close(key.fd)
            status = os.waitstatus_to_exitcode(os.waitpid(key.data, 0)[1])
            if links.pop(key.data).fileno() >= 0:
                selector.unregister(link)
                with link, suppress(OSError):
                    link.send(b"%d" % status)


def _become(words, folder, environment, mask):
    from uds_lsp.cli.main import main

    os.chdir(folder)
    os.umask(mask)
    os.environb.clear()
    os.environb.update(environment)
    sys.argv = words
    for number, name in enumerate(("stdin", "stdout", "stderr")):
        old = getattr(sys, name)  # It remembers what kind of file it had.
        new = open(number, old.mode, -1 if number < 2 else 1, old.encoding, old.errors, "\n", False)  # noqa: SIM115
        vars(sys).update({name: new, f"__{name}__": new})
    try:
        main()
    except SystemExit as ended:  # Python would first free all that was imported.
        if not isinstance(ended.code, int):
            raise
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(ended.code)


if __name__ == "__main__":
    _import_all()
    os.write(1, b"ready\n")
    if call := _serve(socket.socket(fileno=int(sys.argv[1]))):
        _become(*call)
