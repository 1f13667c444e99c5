import argparse
import compileall
import os
import platform
import shutil
import sys
import tempfile
from pathlib import Path

import uds_lsp
from benchmarks import commands, growth, real, requests, servers, services
from benchmarks.projects import generate

PARTS = ("server", "requests", "check", "commands", "real", "services", "growth")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description="Prints Markdown tables.")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--sizes", nargs="+", type=int, default=[200, 2000, 20000], metavar="N")
    parser.add_argument(
        "--corpus", type=Path, default=os.environ.get("UDS_LSP_CORPUS"), help="the folder of archives"
    )
    parser.add_argument("--marksman", default=shutil.which("marksman"), help="default: the one on PATH")
    parser.add_argument("--agnix", default=shutil.which("agnix"), help="default: the one on PATH")
    parser.add_argument(
        "--code-review-graph", default=shutil.which("code-review-graph"), help="default: the one on PATH"
    )
    parser.add_argument(
        "--upstream", type=Path, help="a clone of universal-dev-standards whose CLI is ready to run"
    )
    options = parser.parse_args()
    compileall.compile_dir(Path(uds_lsp.__file__).parent, quiet=1)  # As pip does for an install.
    print(
        f"{os.cpu_count()} cores, {platform.machine()} {platform.system()}, CPython {sys.version.split()[0]}"
    )
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder).resolve()
        sizes = options.sizes if set(options.only) - {"check", "real", "growth"} else []
        projects = {size: generate(scratch / f"generated-{size}", size) for size in sizes}
        names = ("uds", "project-os-cockpit", "govuk-aws") if options.corpus else ()
        corpora = [commands.unpack(options.corpus, name, scratch) for name in names]
        if "server" in options.only:
            servers.run(projects, options.marksman, scratch)
        if "requests" in options.only:
            requests.run(projects, scratch)
        if "check" in options.only and corpora:
            commands.against_peers(corpora[0], options.upstream, options.agnix, scratch)
        if "commands" in options.only:
            commands.others(corpora, projects, scratch)
            commands.restored(corpora, scratch)
        if "real" in options.only and options.corpus:
            real.run(options.corpus, options.upstream, options.code_review_graph, scratch)
        if "services" in options.only:
            services.run(projects, scratch)
        if "growth" in options.only:
            growth.run(scratch)


main()
