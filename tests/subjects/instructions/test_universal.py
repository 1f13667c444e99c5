"""A project's own commands and paths in the universal sections of a root instruction file."""


def test_each_way_of_marking_sections(tree):
    tree.write("cli/main.js", "")
    tree.add("""
        == CLAUDE.md
        # Tea
        Built with `npm run build`.

        ## Universal Standards
        <!-- Avoid `npm test` here. -->
        - Run `«npm test»` and `git status`, then run «cargo clippy». Make sure to go on.
        - Code is in `«cli/src/»` and «cli/main.js», and is served from «/var/www/».
        - Name branches `feature/login`, and/or read `.standards/testing.ai.yaml` and [this](cli/main.js).
        - Use the project's runner, such as `pytest` or `go test`.

        ### Before a commit
        ```bash
        «./scripts/check.sh --all»  # Quick
        ```

        ### Deploying
        > ⚠️ **Project-Specific**: only here.

        Run `make deploy`.

        ## Project-Specific Configuration
        Run `npm test` in `cli/src/`.
        == AGENTS.md
        <!-- UNIVERSAL: The following applies to all projects -->
        ### Commits
        Run `«pytest -q»`.

        ### Reviews
        Run `«make lint»`.

        <!-- PROJECT-SPECIFIC: Customize for your project -->
        ### Commands
        Run `pytest -q`.
        == .cursorrules
        ## 通用標準
        執行 `«yarn test»`。

        ## 專案特定設定
        執行 `yarn test`。
        == GEMINI.md
        # Universal Development Standards - Project Guidelines
        Run `npm test`.

        ## Universal links
        Run `npm test`.

        ## Project-Specific Context
    """)
    tree.expect("instructions:project-detail-in-universal")
