from collections.abc import Iterator

from uds_lsp.index.facts import File
from uds_lsp.index.project import Project
from uds_lsp.index.rules import Finding, Fix, Safety, Severity, rule
from uds_lsp.subjects.i18n import drift
from uds_lsp.subjects.i18n.facts import Tracing
from uds_lsp.subjects.i18n.stamping import source_for, with_keys
from uds_lsp.subjects.i18n.variants import source_paths
from uds_lsp.workspace import disk
from uds_lsp.workspace.roles import Role


@rule("locale:source-must-be-canonical", Severity.WARN, Role.VARIANT)
def source_must_be_canonical(project: Project, file: File, tracing: Tracing) -> Iterator[Finding]:
    """A variant's `source` names no file, or another file than the one that it mirrors.

    The canonical file of `locales/ja/core/x.md` is `core/x.md`. The path counts from the variant's
    folder; one that does not start with a dot may also count from the folder that holds `locales/`.

    **Fix.** Points `source` at the mirrored file: safe where it named nothing, else unsafe.
    """
    source = drift.filled(tracing.source)
    if source is None or "://" in source.text:
        return
    named, mirror = drift.named_source(project, file), project.file(file.place.mirror)
    if named and (mirror is None or mirror.path == named.path):
        return
    relative = project.workspace.relative
    if mirror is None:
        # We may not look outside the project, so we say nothing of a source that lies there.
        paths = source_paths(file.path, file.place, source.text)
        if all(map(project.workspace.resolve, paths)) and not any(map(disk.exists, paths)):
            yield Finding(
                source.span,
                f"`source` names no file, and there is none at {relative(file.place.mirror)} either.",
            )
        return
    fault = f"names {relative(named.path)}" if named else "names no file"
    fix = Fix(
        f"Point source at {relative(mirror.path)}",
        Safety.UNSAFE if named else Safety.SAFE,
        lambda: with_keys(
            project.workspace.read(file.path), {"source": source_for(file.path, file.place.mirror)}
        ),
    )
    yield Finding(source.span, f"`source` {fault}, but this file translates {relative(mirror.path)}.", (fix,))
