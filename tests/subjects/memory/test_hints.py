"""Which of a trigger's matches get a hint."""

from tests.subjects.memory.store import entry, fill, load, mem, surfaced

LESSONS = [
    ("requests.get", "requests.get(url)", "requests.get(url, timeout=5)"),
    ("=[]", "def f(items=[]): ...", "def f(items=None):\n    items = []"),
    ("pickle", "", ""),
    ("eval(", "eval(text)", "literal_eval(text)"),
    ("parseInt(", "parseInt(s)", "parseInt(s, 10)"),
    ("JSON.parse(", "JSON.parse(s)", "try { JSON.parse(s) } catch { return null }"),
    ("http.Get(", "resp, _ := http.Get(u)", "resp, _ := http.Get(u)\ndefer resp.Body.Close()"),
    ("SELECT *", 'run("SELECT * FROM t")', ""),
    ("== null", "", ""),
    ("push --force", "", ""),
    ("import *", "", ""),
    (".unwrap()", "", ""),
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
    JSON.parse(s)
  }
} catch {}
«JSON.parse(»s)
if (a === null || b !== null || c«==null») {}
mock({ execSync: fn() }); execSync("git status")
«execSync»("git " + name)
== b.test.ts
JSON.parse(s)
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
fn f<'a>(x: &'a str) { let s = r#"a " .unwrap()"#; x«.unwrap()» }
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


def test_a_dismissed_line_stays_quiet_until_it_changes(tree):
    fill(tree, entry(1, triggers=["=[]"])).write("a.py", "x = []\n")
    assert "holds no trigger" in tree.run("memory", "dismiss", mem(1), "a.py:2", status=2).stderr
    tree.run("memory", "dismiss", mem(1), "a.py:1:3", status=0)
    tree.write("a.py", "if moved:\r\n    x = []\r\n")
    assert (surfaced(tree, "a.py"), load(tree)[0]["confidence"]) == ([], 0.5)
    tree.write("a.py", "y = []\n")
    assert surfaced(tree, "a.py") == [1]


def test_a_new_lesson_goes_quiet_only_when_a_review_lists_it(tree):
    fill(tree, entry(1, triggers=["fork"])).write("a.py", "fork()\n")
    assert "0.5 -> 0.45." in tree.run("memory", "feedback", mem(1), "needs-revision").stdout
    assert surfaced(tree, "a.py") == [1]
    assert "no longer comes up" in tree.run("memory", "feedback", mem(1), "needs-revision").stdout
    assert surfaced(tree, "a.py") == []
    tree.run("memory", "edit", mem(1), "--insight", "Revised", status=0)
    assert surfaced(tree, "a.py") == [1]
