def test_without_history_only_a_file_that_should_be_there_is_reported(tree):
    tree.add("""
        == specs/SPEC-001.md
        **Status**: Implemented

        The parser is «src/parser.py», beside `src/lexer.py` and `app/src/lexer.py`.

        ```
        «src/module.py»
        import "src/sample_import.py"
        ```

        - For example `src/payments.py`
        - `src/<name>.py`, `src/foo.py`, `src/*.py`, `path/to/file.py` and `dist/main.py`
        - [ ] `src/later.py`
        - We will put it in `src/next.py`.
        - `src/old.py` was removed.
        - Django has `django/db/models.py`, at https://example.com/src/db.py
        == specs/SPEC-002.md
        **Status**: Draft

        The parser is `src/parser.py`.
        == ADR-001.md
        The parser is `src/parser.py`.
        == app/src/lexer.py
        == src/main.py
        """).expect("code:path-gone", select="code")


def test_history_shows_what_was_there_and_where_it_went(tree):
    tree.add("""
        == specs/SPEC-001.md
        See `«src/parser.py»`, `«cli/legacy/»`, `«cli/src/unsaved.py»` and `cli/src/planned.py`.
        == cli/src/parser.py
        def parse(): ...
        == cli/src/unsaved.py
        == cli/legacy/a.py
        old = 1
        """).commit()
    tree.git("mv", "cli/src/parser.py", "cli/src/reader.py")
    tree.git("rm", "-rq", "cli/legacy")
    tree.commit("2026-02-03")
    (tree.root / "cli/src/unsaved.py").unlink()
    moved, deleted, _ = tree.expect("code:path-gone", select="code")
    assert "It moved to cli/src/reader.py on 2026-02-03" in moved["message"]
    assert "It was deleted on 2026-02-03" in deleted["message"]
    tree.run("check", "--fix", "--unsafe-fixes")
    assert tree.read("specs/SPEC-001.md").startswith("See `src/reader.py`, ")
