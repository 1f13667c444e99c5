"""The page as HTML. Jinja escapes every value, and a policy lets only our own style and script run."""

from base64 import b64encode
from collections.abc import Callable
from hashlib import sha256
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from uds_lsp import __version__
from uds_lsp.base.clock import today
from uds_lsp.base.wording import count
from uds_lsp.engine.page.contents import Contents
from uds_lsp.subjects.code.tracing.text import tied_files
from uds_lsp.subjects.i18n.tables import unproven
from uds_lsp.subjects.i18n.verdict import basis_of
from uds_lsp.subjects.memory.review.suggestions import summary
from uds_lsp.workspace.report_mark import REPORT_START

_PACKAGE, _FOLDER = "uds_lsp.engine.page", "templates"


def page_of(contents: Contents, title: str, shown: Callable[[str], str]) -> str:
    """Return the page. Every text passes through `shown` before it is escaped."""

    def finalize(value: object) -> object:
        return shown(value) if type(value) is str else value

    def with_code(message: str) -> Markup:
        """Set as code what a message has between backticks."""
        text = escape(shown(message))
        parts = str(text).split("`")
        if len(parts) % 2 == 0 or not all(parts[1::2]):  # It quotes a user's own backticks.
            return text
        return Markup("".join(f"<code>{part}</code>" if at % 2 else part for at, part in enumerate(parts)))

    environment = Environment(
        loader=PackageLoader(_PACKAGE, _FOLDER),
        autoescape=True,
        finalize=finalize,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters |= {
        "number": "{:,}".format,
        "counted": count,
        "with_code": with_code,
        "basis": basis_of,
        "unproven": unproven,
        "tied_files": tied_files,
        "review_summary": summary,
    }
    style, script = (
        files(_PACKAGE).joinpath(_FOLDER, name).read_text("utf-8") for name in ("page.css", "page.js")
    )
    policy = (
        f"default-src 'none'; style-src {_digest(style)}; script-src {_digest(script)}; "
        "img-src data:; base-uri 'none'; form-action 'none'"
    )
    return REPORT_START + environment.get_template("page.html").render(
        page=contents,
        title=title,
        today=today().isoformat(),
        version=__version__,
        policy=Markup(policy),
        style=Markup(style),
        script=Markup(script),
    )


def _digest(text: str) -> str:
    return f"'sha256-{b64encode(sha256(text.encode()).digest()).decode()}'"
