"""`trace`, its lens, and the feedback from a test run."""

from tests.harness.services import in_process

LOGIN = """
== specs/SPEC-001-login.md
# SPEC-001 Login

**Status**: Draft

## Acceptance criteria

- [ ] AC-1: A password signs the user in.
- [ ] AC-2: Three failures lock the account.
- [ ] AC-3: A mail resets it, in `src/mail.py`.
- [ ] AC-4: Nothing yet.
== specs/SPEC-002-logout.md
# SPEC-002 Logout
== src/login.py
def sign_in(): ...

# implements SPEC-001:AC-2
def lock(): ...
== src/mail.py
== tests/test_login.py
# Tests of SPEC-001.
from src.login import sign_in

def test_ac_1_password():
    sign_in()
"""


def test_requirements_with_their_code_tests_and_gaps(tree):
    login, logout = tree.add(LOGIN).json("trace")["specs"]
    assert [(one["id"], one["code"], one["tests"], one["gaps"]) for one in login["requirements"]] == [
        ("SPEC-001:AC-1", ["src/login.py:sign_in"], ["tests/test_login.py"], []),
        ("SPEC-001:AC-2", ["src/login.py:lock"], [], ["tests"]),
        ("SPEC-001:AC-3", ["src/mail.py"], [], ["tests"]),
        ("SPEC-001:AC-4", [], [], ["code", "tests"]),
    ]
    assert (logout["path"], logout["code"], logout["tests"]) == ("specs/SPEC-002-logout.md", [], [])
    assert "1 with tests (20%)" in tree.run("trace", "--fail-under", "21", status=1).stdout
    table = tree.run("trace", "SPEC-001", "--fail-under", "25", "--format", "markdown", status=0).stdout
    assert "| SPEC-001:AC-4 Nothing yet" in table
    assert "no git history" in table
    call = in_process(tree)
    assert [spec["requirements"] for spec in call("trace_specs")["specs"]] == [[], []]
    assert [node["id"] for node in call("impact_analysis", nodeId="SPEC-001:AC-1")["nodes"]] == [
        "src/login.py:sign_in"
    ]


async def test_a_tie_is_stale_only_if_its_own_text_changed_after_the_code(tree, editor):
    tree.add(LOGIN).commit()
    spec = "specs/SPEC-001-login.md"
    tree.write(spec, tree.read(spec).replace("Three", "Five").replace("[ ]", "[x]").replace("Draft", "Done"))
    tree.commit("2026-03-01")
    ed = await editor()
    lenses = await ed.request("textDocument/codeLens", text_document=ed.document(spec))
    assert [lens.command.title for lens in lenses[-4:]] == [
        "code in 1 file · tests in 1 file",
        "code in 1 file · no tests · changed after 1 file",
        "code in 1 file · no tests",
        "no code · no tests",
    ]
    await ed.execute(lenses[-3].command)
    assert "stale  src/login.py  [the text changed on 2026-03-01" in ed.report()
    tree.write("src/login.py", tree.read("src/login.py") + "TRIES = 5\n")
    assert tree.json("trace", "SPEC-001")["specs"][0]["stale"] == []


def suite(name, *cases):
    rows = (f'<testcase classname="{group}" name="{case}">{inner}</testcase>' for group, case, inner in cases)
    return f'<?xml version="1.0"?>\n<testsuites><testsuite name="{name}">{"".join(rows)}</testsuite></testsuites>'


def test_a_test_run_moves_each_spec_once(tree):
    for n in range(1, 12):
        tree.write(f"SPEC-{n}.md", "---\nconfidence: 0.5\n---\n")
    tree.add("""
        == web/test/cart.test.js
        describe('cart', () => {
          // SPEC-1
          it('adds', () => {});
          // SPEC-2
          it('adds twice', () => {});
          it.skip('SPEC-3: later', () => {});
        });
        == web/test/tax.test.js
        // SPEC-4

        describe('tax', () => { it.each([1, 2])('is %i', () => {}) });
        == web/test/broken.test.js
        it('SPEC-5: loads', () => {});
        == tests/test_pay.py
        class TestPay:
            def test_spec_6_card(self, n): ...
            def test_cash(self):
                '''Verifies SPEC-7.'''
        == shop/cart/cart_test.go
        package cart
        // SPEC-8
        func TestAdd(t *testing.T) {}
        == shop/list/list_test.go
        package list
        // SPEC-9
        func TestAdd(t *testing.T) {}
        == src/test/java/com/shop/PayTest.java
        class PayTest {
            @Test @DisplayName("SPEC-10: refunds")
            void refunds(int n) {}
            /** SPEC-11 */
            @Test void charges() {}
        }
        """)
    failure, cart, broken = '<failure message="no"/>', "test/cart.test.js", "test/broken.test.js"
    reports = {
        "vitest": suite(
            cart,
            (cart, "cart &gt; adds", ""),
            (cart, "cart &gt; adds twice", failure),
            (cart, "cart &gt; SPEC-3: later", "<skipped/>"),
            (broken, broken, failure),
        ),
        "jest": suite("tax", ("tax is 1", "tax is 1", ""), ("tax is 2", "tax is 2", ""), (" x", " x", "")),
        "pytest": suite(
            "pytest",
            ("tests.test_pay.TestPay", "test_spec_6_card[SPEC-3]", ""),
            ("tests.test_pay.TestPay", "test_spec_6_card[2]", "<error/>"),
            ("tests.test_pay.TestPay", "test_cash", ""),
        ),
        "go": suite("x.com/shop/cart", ("x.com/shop/cart", "TestAdd/one_item", failure)),
        "surefire": suite(
            "com.shop.PayTest",
            ("com.shop.PayTest", "refunds(int)[1]", failure),
            ("com.shop.PayTest", "charges", "<flakyFailure/>"),
        ),
    }
    for name, report in reports.items():
        tree.write(f"reports/{name}.xml", report)
    result = tree.json("feedback", "--junit", "reports", status=0)
    up, down = (1, 4, 7, 11), (2, 5, 6, 8, 10)
    expected = {f"SPEC-{n}": 0.6 if n in up else 0.25 for n in (*up, *down)}
    assert {one["id"]: one["after"] for one in result["specs"]} == expected
    assert (result["untied"], tree.read("SPEC-4.md")) == (1, "---\nconfidence: 0.6\n---\n")
    assert "It is not XML" in tree.run("feedback", "--junit", "SPEC-1.md", status=2).stderr


def test_a_failure_in_a_shared_file_of_tests_lowers_only_its_own_specs(tree):
    tree.add("""
        == SPEC-1.md
        Its test is in `tests/test_cli.py`.
        == SPEC-2.md
        == SPEC-3.md
        == SPEC-4.md
        == tests/test_cli.py
        def test_spec_1(): ...
        def test_spec_2(): ...

        # --- SPEC-3 ---

        def test_list(): ...

        # --- SPEC-4 ---

        def test_show(): ...
        == out/coverage.xml
        <coverage/>
        """)
    passed = (("tests.test_cli", name, "") for name in ("test_spec_1", "test_spec_2", "test_list"))
    tree.write("out/TEST-a.xml", suite("pytest", *passed))
    tree.write("out/unit/junit.xml", suite("pytest", ("tests.test_cli", "test_show", "<failure/>")))
    counts = [(one["passed"], one["failed"]) for one in tree.json("feedback", "--junit", "out")["specs"]]
    assert counts == [(1, 0), (1, 0), (1, 0), (0, 1)]


def test_a_spec_that_is_called_by_its_number_keeps_its_requirements_from_the_one_that_names_the_file(tree):
    stated = "".join(f"- **FR-00{number}**: It works.\n" for number in range(1, 6))
    for name in ("001-admin", "012-licences", "003-one", "003-other"):
        tree.write(f"specs/{name}/spec.md", f"# {name}\n{stated}")
    tree.write("specs/001-admin/plan.md", "It adds `src/licence.py`.\n")
    comments = ["spec/012 §FR-001", "FR-002 of Feature 012", "spec 003 FR-003", "spec 099 FR-004", "FR-005"]
    tree.write("src/licence.py", "".join(f"# {comment}\n" for comment in comments))
    found = [one["id"] for spec in tree.json("trace")["specs"] for one in spec["requirements"] if one["code"]]
    assert found == ["012-licences:FR-001", "012-licences:FR-002", "012-licences:FR-005"]
