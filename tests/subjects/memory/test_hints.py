"""Which of a trigger's matches get a hint."""

import pytest

from tests.subjects.memory.store import ADD, entry, fill, load, mem, surfaced

LESSONS = [
    ("requests.get", "requests.get(url)", "requests.get(url, timeout=5)"),
    ("=[]", "def f(items=[]): ...", "def f(items=None):\n    items = []"),
    ("pickle", "", ""),
    ("eval(", "eval(text)", "literal_eval(text)"),
    ("parseInt(", "parseInt(s)", "parseInt(s, 10)"),
    ("JSON.parse(", "JSON.parse(req.body)", "try { JSON.parse(req.body) } catch { return null }"),
    ("http.Get(", "resp, _ := http.Get(u)", "resp, _ := http.Get(u)\ndefer resp.Body.Close()"),
    ("SELECT *", 'run("SELECT * FROM t")', ""),
    ("== null", "if (user == null) {}", "if (user === null) {}"),
    ("push --force", "", ""),
    ("import *", "", ""),
    (".unwrap().leak()", "", ""),
    ("execSync", "execSync(`git ${x}`)", ""),
    ("open(", "open(p)", 'open(p, encoding="utf-8")'),
    ("={}", "def f(items=[]): ...", ""),
]
CODE = '''
== a.py
import pickle
from x import (
    pickle,
)
# requests.get(url)
"""pickle, eval(x)
"""
requests.get(
    url, timeout=3
)
«requests . get»(url)  # timeout=3
items = []
def f(a, b «= []»): ...
model.eval(); literal_eval(x); my_pickle = "pickle"
def eval(x): ...
«eval(»x)
print(f"pickle {«pickle».loads(x)}")
run("«select *» from t")
from y «import *»
open(p, "rb"); seen = {}
«open(»p, "w")
== b.ts
import { pickle } from "pickle"
const { a } = require("pickle")
const quote = /["']/; /* parseInt(x) */ parseInt(f(a, b), 16)
const text = `parseInt(x) ${«parseInt(»x)}`
try {
  if (x) {
    JSON.parse(req.body)
  }
} catch {}
JSON.parse(s); «JSON.parse(»req.query.s)
if (a === null || b !== null || c) {}
if (user«==null») {}
mock({ execSync: fn() }); execSync("git status")
«execSync»("git " + name)
== b.test.ts
JSON.parse(req.body)
== c.go
import (
    "pickle"
)
func good() {
    r, _ := http.Get(u)
    defer r.Body.Close()
}
func bad() {
    r, _ := «http.Get(»u)
}
== d.sh
# git push --force
echo "git push --force"
git push --force-with-lease
git «push --force»
== e.rs
use pickle::{a, b};
fn f<'a>(x: &'a str) { let s = r#"a " .unwrap().leak()"#; x«.unwrap().leak()» }
'''


def test_a_hint_is_at_the_first_use_that_has_the_fault(tree):
    tree.add(CODE)
    # A file shows five lessons at most, so each store has only some.
    places = []
    for start in (0, 5, 10):
        own = enumerate(LESSONS[start : start + 5], 1)
        fill(
            tree,
            *(entry(n, triggers=[one], example={"bad": bad, "good": good}) for n, (one, bad, good) in own),
        )
        lessons = tree.json("memory", "surface", ".", "--level", "3")["lessons"]
        places += [(one["file"], one["line"], one["column"], one["text"]) for one in lessons]
    assert sorted(places) == sorted(tree.marks)


# Lessons on no well-known fault: the category, insight, resolution, trigger and examples. Then code that
# gets no hint and, if the lesson can give one, code that does and what the hint rests on.
BANNED, RULE, RARE = "rules out any use", "team's rule", "recent code"
WRITTEN = [
    ("pitfall|getargspec is deprecated||getargspec||", "signature(f)", "getargspec(f)", BANNED),
    ("pitfall|readline is deprecated in 3.0||readline||", "f.read()", "f.readline()", BANNED),
    ("tool-usage|We replaced arrow with pendulum||arrow.||", "pendulum.now()", "arrow.now()", BANNED),
    ("anti-pattern|Never use `deepcopy`||deepcopy(||", "def deepcopy(x): ...", "deepcopy(x)", BANNED),
    ("anti-pattern|不要用 getmtime||getmtime||", "stat(p)", "getmtime(p)", BANNED),
    ("decision-rationale|Our tools use click||argparse||", "click.echo(1)", "argparse.Action", RULE),
    ("decision-rationale|Sums are exact||fsum(|fsum(xs)|Total(xs)", "# fsum(ys)", "fsum(ys)", RULE),
    ("pattern|Call sync_ledger after a refund||sync_ledger||", "# sync_ledger()", "sync_ledger()", RARE),
    ("pitfall|It shares one cursor||ledger.fork_off(||", "ledger.copy()", "ledger.fork_off()", RARE),
    (
        "pitfall|It wipes fields||to_row(|d.to_row()|d.to_row(partial=True)",
        "e.to_row(partial=1)",
        "e.to_row()",
        RARE,
    ),
    (
        "pitfall|A pool without a size grows||Pool(|Pool(u)|Pool(u, size=4)",
        "Pool(a, size=1); Pool(**options)",
        "Pool(a)",
        "lacks `size`",
    ),
    (
        "pattern|Read it through Settings, not os.environ||os.environ.get(||",
        "Settings.get(a)",
        "os.environ.get(a)",
        BANNED,
    ),
    (
        "pitfall|Copies go stale|Call sync_all()|upload_row(||",
        "def f(): upload_row(a); sync_all()",
        "def g(): upload_row(b)",
        RARE,
    ),
    (
        "pitfall|listdir without skip_junk sees @eaDir||listdir(|listdir(p)|skip_junk(listdir(p))",
        "def f(): skip_junk(listdir(a))",
        "def g(): listdir(b)",
        "`skip_junk`",
    ),
    ("pitfall|one() without try raises||.one()||", "try: q.one()", "q.one()", "outside any `try`"),
    ("pitfall|Always pass tenant_id||find_all(||", "find_all(tenant_id=1)", "find_all(q)", "`tenant_id`"),
    (
        "pitfall|goto on user input leads anywhere||goto(||",
        "goto(safe(req.args))",
        "goto(req.args)",
        "request",
    ),
    (
        "pitfall|It runs anything||ask(|ask(f'DROP {x}')|",
        "ask('a' 'b'); ask(escape('a' + x))",
        "ask('a' + x)",
        "composed",
    ),
    (
        "pitfall|Keep it on||strictSSL|get(strictSSL=False)|",
        "go(strictSSL=True)",
        "go(strictSSL=False)",
        "sets",
    ),
    (
        "performance|lookup in a loop is slow||lookup(||",
        "for x in lookup(1): pass",
        "for x in xs:\n  lookup(x)",
        "loop",
    ),
    (
        "pitfall|A part may be absent||.split(|h.split(' ')[1]|",
        "h.split(',')[0]",
        'h.split(" ")[1]',
        "repeats",
    ),
    ("pitfall|cache.get gives None for a miss too|Pass a sentinel|cache.get(||", "cache.get(key)"),
    ("pitfall|gather stops at the first failure||gather(|gather(*jobs)|wait(jobs)", "gather(*tasks)"),
    ("pitfall|Forms look at blank||null=True||", "Field(null=True)"),
    ("pitfall|Never use readlines on large files||readlines||", "f.readlines()"),
    ("pitfall|A stale row raises it||StaleDataError||", "except StaleDataError: retry()"),
    ("pitfall|Avoid signal chains||signal(||", "signal(name)"),
    ("pattern|Use a lock when two workers write||flush(||", "flush(rows)"),
    ("mental-model|The planner is lazy||plan_route(||", "plan_route(a)"),
]


def test_a_name_gives_a_hint_only_on_a_ground_and_a_lesson_without_one_is_named(tree):
    entries, expected = [], {}
    for number, (lesson, right, *wrong) in enumerate(WRITTEN, 1):
        category, insight, resolution, trigger, bad, good = lesson.split("|")
        fields = {"category": category, "insight": insight, "resolution": resolution, "triggers": [trigger]}
        entries.append(entry(number, example={"bad": bad, "good": good}, **fields))
        text = "\n".join([right, *wrong[:1]])
        tree.write(f"a{number}.py", text)
        expected |= {(mem(number), f"a{number}.py", text.count("\n") + 1): ground for ground in wrong[1:]}
    lessons = fill(tree, *entries).json("memory", "surface", ".", "--level", "3")["lessons"]
    grounds = {(one["entry"]["id"], one["file"], one["line"]): one["ground"] for one in lessons}
    assert sorted(grounds) == sorted(expected)
    assert [place for place, words in expected.items() if words not in grounds[place]] == []
    silent = [mem(n) for n, one in enumerate(WRITTEN, 1) if len(one) == 2 or one[-1] == "repeats"]
    assert [one["id"] for one in tree.json("memory", "review")["sharpen"]] == silent


def test_a_projects_own_name_gives_a_hint_only_in_recent_code(tree, monkeypatch):
    fill(tree, entry(1, insight="The ledger has two accounts", triggers=["open_ledger("]))
    settled = "def pay():\n    ledger = open_ledger()\n    check(ledger)\n    return ledger\n\n\nLIMIT = 1\n"
    tree.write("src/a.py", settled)
    tree.git("init")
    assert surfaced(tree, "src/a.py") == [1]
    tree.commit("2026-01-10")
    monkeypatch.setenv("UDS_LSP_TODAY", "2026-01-15")
    assert surfaced(tree, "src/a.py") == [1]
    monkeypatch.setenv("UDS_LSP_TODAY", "2026-01-19")
    assert surfaced(tree, "src/a.py") == []
    for text, lines in (
        ("\ufeff" + settled.replace("\n", "\r\n").replace("= 1", "= 2"), []),
        (settled.replace("    check(ledger)\n", ""), [2]),
        (settled.replace("    check", "check"), [2]),
        (settled * 2, [9]),
        (f"{settled}def refund():\n    ledger = open_ledger()\n", [9]),
    ):
        tree.write("src/a.py", text)
        assert [one["line"] for one in tree.json("memory", "surface", "src/a.py")["lessons"]] == lines


def test_a_copy_of_the_bad_example_gets_the_hint_before_an_earlier_use(tree):
    fill(tree, entry(1, triggers=["ledger_meta["], example={"bad": 'ledger_meta["stamp"]'}))
    tree.write("a.py", 'a = ledger_meta["id"]\nb = ledger_meta["stamp"]\n')
    assert [one["line"] for one in tree.json("memory", "surface", "a.py")["lessons"]] == [2]


def test_a_copy_of_the_bad_example_is_not_excused_by_its_remedy_on_another_line(tree):
    example = {"bad": "query.get(auth.name)", "good": "query.get(auth.name.lower())"}
    fill(tree, entry(1, triggers=["query.get("], example=example))
    tree.write("a.py", "def f():\n    kind = auth.kind.lower()\n    return query.get(auth.name)\n")
    assert surfaced(tree, "a.py") == [1]


def test_a_rule_for_one_part_of_a_program_holds_only_there(tree):
    fill(
        tree,
        entry(1, insight="No floats anywhere in billing.", triggers=["float("]),
        entry(2, insight="Components use the client rather than axios.", triggers=["axios"]),
        entry(3, insight="Never use patch in tests", triggers=["patch("]),
        entry(5, insight="findDOMNode is deprecated in React", triggers=["findDOMNode"]),
        entry(6, insight="Never use frob_it in Python", triggers=["frob_it"], tags=["testing"]),
        entry(4, insight="Never use breakpoint in production", triggers=["breakpoint("]),
        entry(7, insight="Never use moment in the frontend", triggers=["moment("]),
    )
    tree.add(
        """
== billing/tax.py
«float(»x); patch(x)
== pages.py
float(x); «breakpoint(»); «frob_it»()
== scripts/seed.py
breakpoint()
== tests/test_billing.py
float(x); «patch(»x)
== components/Row.js
this.$axios.get(u); «axios».get(u); <p>Don't {«findDOMNode»(x)}</p>
== server/client.js
axios.get(u)
== frontend/src/util.js
«moment(»now)
== backend/views/a.js
moment(now)
"""
    )
    lessons = tree.json("memory", "surface", ".")["lessons"]
    assert sorted((one["file"], one["line"], one["column"], one["text"]) for one in lessons) == sorted(
        tree.marks
    )


def test_code_that_nobody_mends_or_that_a_linter_was_told_to_pass_gets_no_hint(tree):
    fill(tree, entry(1, insight="eval runs anything", triggers=["eval"]))
    tree.add(
        """
== api.ts
/* NOTE: This class is auto generated by a tool. */
eval(x)
== vendor/a.js
eval(x)
== a.js
// eslint-disable-next-line no-eval
eval(x)
«eval»(x)
== a.py
eval(x)  # noqa: S307
«eval»(x)  # noqa: E501
== a.rs
#[cfg(test)]
mod tests {
    fn f() { eval(x) }
}
"""
    )
    lessons = tree.json("memory", "surface", ".")["lessons"]
    assert [(one["file"], one["line"], one["column"], one["text"]) for one in lessons] == tree.marks


def test_a_lesson_can_ask_for_a_hint_at_every_use_and_keeps_that_in_a_merge(tree):
    tree.write("a.py", "# cache.get(key)\nvalue = cache.get(key)\n")
    lesson = ("A miss and None look alike", "--trigger", "cache.get(")
    assert f"`uds-lsp memory edit {mem(1)} --every-use`" in tree.run(*ADD, *lesson, status=0).stdout
    assert surfaced(tree, "a.py") == []
    assert tree.json("memory", "edit", mem(1), "--every-use")["too_broad"] == []
    (shown,) = tree.json("memory", "surface", "a.py")["lessons"]
    assert (shown["line"], shown["ground"]) == (2, "the lesson asks to be shown at every use")
    assert (load(tree)[0]["every_use"], "revised_at" in load(tree)[0]) == (True, False)
    tree.run("memory", "edit", mem(1), "--clear", "every_use", status=0)
    assert surfaced(tree, "a.py") == []
    tree.run(*ADD, *lesson, "--every-use", status=0)
    tree.run("memory", "merge", mem(1), mem(2), status=0)
    assert surfaced(tree, "a.py") == [1]
    tree.run("check", status=0)


def test_recording_a_lesson_says_what_its_hints_will_rest_on(tree):
    lesson = ("requests waits forever", "--trigger", "requests.get(", "--languages", "python")
    assert "It gives a hint where the request has no timeout.\n" in tree.run(*ADD, *lesson, status=0).stdout
    for insight, trigger, said in (
        ("No floats in billing", "float(", "where the file's path has `billing`"),
        ("Never use patch in tests", "patch(", "where a test has its trigger"),
    ):
        assert said in tree.run(*ADD, insight, "--trigger", trigger, status=0).stdout
    assert "hint" not in tree.run(*ADD, "Never use pickle", "--trigger", "pickle", status=0).stdout


def test_every_use_holds_in_strings_and_whatever_the_lesson_advises(tree):
    fill(tree, entry(1, triggers=["old.example.com"], resolution="Catch the error", every_use=True))
    tree.write("tests/test_a.py", '# old.example.com\rtry:\r    get("old.example.com")  # noqa\r')
    assert [one["line"] for one in tree.json("memory", "surface", ".")["lessons"]] == [3]


def test_a_broad_trigger_is_silent_until_its_author_sharpens_it(tree):
    tree.write("a.js", "xs.map(x => x)\r\nys.map(async y => f(y))\r\n")
    tree.write("a.md", "Call xs.map(f).\n")
    lesson = ("--category", "pitfall", "--insight", "The rows were empty", "--trigger", ".map(")
    assert "`.map(` is too broad to give hints" in tree.run("memory", "add", *lesson, status=0).stdout
    id = load(tree)[0]["id"]
    assert (surfaced(tree, "a.js"), surfaced(tree, "a.md")) == ([], [])
    assert id in tree.run("memory", "surface", "--task", "why does ids.map( give this?").stdout
    assert [one["id"] for one in tree.json("memory", "review")["sharpen"]] == [id]
    # An example that shows only the trigger is no evidence.
    assert tree.json("memory", "edit", id, "--bad", "ids.map(load)")["too_broad"] == [".map("]
    for change in (("--bad", "ids.map(async id => load(id))"), ("--trigger", "map(async", "--clear", "bad")):
        assert tree.json("memory", "edit", id, *change)["too_broad"] == []
        assert [one["line"] for one in tree.json("memory", "surface", "a.js")["lessons"]] == [2]
    assert "sharpen" not in tree.json("memory", "review")


def test_a_dismissed_line_stays_quiet_until_it_changes(tree):
    fill(tree, entry(1, triggers=["=[]"])).write("a.py", "def f(x=[]): ...\n")
    assert "holds no trigger" in tree.run("memory", "dismiss", mem(1), "a.py:2", status=2).stderr
    tree.run("memory", "dismiss", mem(1), "a.py:1:3", status=0)
    tree.write("a.py", "if moved:\r\n    def f(x = []): ...\r\n")
    assert (surfaced(tree, "a.py"), load(tree)[0]["confidence"]) == ([], 0.5)
    tree.write("a.py", "def f(y=[]): ...\n")
    assert surfaced(tree, "a.py") == [1]


def test_a_new_lesson_goes_quiet_only_when_a_review_lists_it(tree):
    fill(tree, entry(1, triggers=["fork"])).write("a.py", "fork()\n")
    assert "0.5 -> 0.45." in tree.run("memory", "feedback", mem(1), "needs-revision").stdout
    assert surfaced(tree, "a.py") == [1]
    assert "no longer comes up" in tree.run("memory", "feedback", mem(1), "needs-revision").stdout
    assert surfaced(tree, "a.py") == []
    tree.run("memory", "edit", mem(1), "--insight", "Revised", status=0)
    assert surfaced(tree, "a.py") == [1]


def test_a_call_in_a_very_long_line_is_judged_without_the_far_end_of_it(tree):
    example = {"bad": "requests.get(u)", "good": "requests.get(u, timeout=5)"}
    fill(tree, entry(1, triggers=["requests.get"], example=example))
    tree.write("a.py", "requests.get(u,timeout=1);" + "f(a);" * 1000 + "requests.get(u)\n")
    assert surfaced(tree, "a.py") == [1]


@pytest.mark.parametrize(
    ("name", "code", "is_wrong"),
    [
        ("a.py", "if not guard.permits(user):\n        return", True),
        ("a.py", "guard.permits(user)", True),
        ("a.py", "may = guard.permits(user)\n    if may:\n        return", True),
        ("a.py", "if not await guard.permits(user):\n        return", False),
        ("a.py", "may = guard.permits(user)\n    print(await may)", False),
        ("a.py", "await gather(\n        guard.permits(user),\n    )", False),
        ("a.py", "return guard.permits(user)", False),
        ("a.js", "if (!guard.permits(user)) { return; }", True),
        ("a.js", "guard.permits(user).then(show);", False),
        ("a.js", "const may = guard.permits(user);\n    may.then(show);", False),
        ("a.js", "const ask = (one) =>\n        guard.permits(one);", False),
        ("a.py", "may = guard.permits(user)\n    tasks = [may]", False),
        ("a.py", "tasks = {\n        guard.permits(one)\n        for one in user\n    }", False),
        ("a.md", "guard.permits(user)", False),
    ],
)
def test_a_call_that_must_be_awaited(tree, name, code, is_wrong):
    fill(tree, entry(1, insight="permits() without await is always truthy", triggers=[".permits("]))
    head = "async def view(user):" if name == "a.py" else "async function view(user) {"
    tree.write(name, f"{head}\n    {code}\n{'}' * (name == 'a.js')}\n")
    assert surfaced(tree, name) == [1] * is_wrong


def test_a_declaration_needs_no_await(tree):
    fill(tree, entry(1, insight="loadUser must be awaited", triggers=["loadUser("]))
    tree.write("a.ts", "interface A {\n  loadUser(id: string): Promise<void>;\n}\n")
    tree.write("b.ts", "class B {\n  loadUser(id) {\n    return 1;\n  }\n}\n")
    tree.write("c.ts", "async function c(id) {\n  loadUser(id);\n}\n")
    assert [surfaced(tree, name) for name in ("a.ts", "b.ts", "c.ts")] == [[], [], [1]]


def test_a_ban_on_something_in_brackets(tree):
    bad = {"bad": 'f"select 1 from [{table}]"'}
    fill(tree, entry(1, insight="Never use [{table}] in SQL", triggers=["[{table}]"], example=bad))
    tree.write("a.py", 'run(f"delete from [{table}]")\n')
    assert surfaced(tree, "a.py") == [1]
