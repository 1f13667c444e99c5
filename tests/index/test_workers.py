"""Many files are read by several processes. The answer is that of one, whatever becomes of the others."""

import os
import subprocess
import sys

from tests.harness.raw import patched

CORES = "import os\nos.sched_getaffinity = lambda _: range({})\n"
ANOTHER_THREAD = "import threading\nthreading.Thread(target=threading.Event().wait, daemon=True).start()\n"
# A forked worker ends halfway through its second answer, as when the system is out of memory.
KILLED_AS_IT_WRITES = """
from multiprocessing import connection, parent_process
send, sent = connection.Connection._send_bytes, []
def send_half(link, data):
    if parent_process() and sent:
        open("../killed", "w").close()
        os.write(link.fileno(), len(data).to_bytes(4) + bytes(data)[:9])
        os.kill(os.getpid(), 9)
    sent.append(send(link, data))
connection.Connection._send_bytes = send_half
"""


def test_any_number_of_processes_gives_the_same_findings_even_if_one_is_killed(tree, tmp_path_factory):
    for number in range(460):  # Enough for three processes.
        text = f"---\nname: s{number}\ndescription: Plans trips{' ' * number} — by rail.\n---\n"
        tree.write(f"skills/s{number}/SKILL.md", text)

    def check(code):
        done = subprocess.run(
            [*patched(code), "check", "--i18n", "--json"],
            cwd=tree.root,
            env=os.environ | {"UDS_LSP_CACHE": str(tmp_path_factory.mktemp("cold"))},
            capture_output=True,  # A worker that was left behind would keep these open.
            timeout=120,
        )
        assert done.stderr == b""
        return done.stdout

    alone = check(CORES.format(1))
    assert alone.count(b"description-must-be-ascii") == 460
    assert check(CORES.format(3)) == alone
    assert check(CORES.format(2) + ANOTHER_THREAD) == alone
    if sys.platform == "linux":
        assert check(CORES.format(3) + KILLED_AS_IT_WRITES) == alone
        assert (tree.root.parent / "killed").exists()
