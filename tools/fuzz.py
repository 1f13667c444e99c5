"""Fuzz the scanners, rules and fixes with atheris: `python -m tools.fuzz -max_total_time=1200`.

An input's first byte chooses the file. In the rest, a byte from 0x80 up stands for a piece of syntax,
so that the fuzzer reaches the interesting places without having to spell them.
"""

import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["uds_lsp"]):
    import uds_lsp.index.reading  # noqa: F401 - the engine imports its readers late
    from tests.harness.invariants import NAMES, PIECES, Bench


def main() -> None:
    bench = Bench(Path(tempfile.mkdtemp(prefix="uds-fuzz-")))

    def try_one(data: bytes) -> None:
        if data:
            name = NAMES[data[0] % len(NAMES)]
            text = "".join(chr(byte) if byte < 0x80 else PIECES[byte % len(PIECES)] for byte in data[1:])
            text = "---\n" + text if data[0] >= 0x80 else text
            if faults := bench.faults(name, text):
                raise AssertionError(f"({name!r}, {text!r}): {faults}")

    atheris.Setup([*sys.argv, "-max_len=200", "-len_control=0", "-timeout=20"], try_one)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
