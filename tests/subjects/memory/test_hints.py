"""Which of a trigger's matches get a hint."""

from tests.subjects.memory.store import entry, fill, load, mem, surfaced

LESSONS = [
    ("requests.get", "requests.get(url)", "requests.get(url, timeout=5)"),
    ("=[]", "def f(items=[]): ...", "def f(items=None):\n    items = []"),
    ("pickle", "", ""),
    ("eval(", "eval(text)", "literal_eval(text)"),
    ("parseInt(", "parseInt(s)", "parseInt(s, 10)"),
    ("JSON.parse(", "JSON.parse(req.body)", "try { JSON.parse(req.body) } catch { return null }"),
    ("http.Get(", "resp, _ := http.Get(u)", "resp, _ := http.Get(u)\ndefer resp.Body.Close()"),
    ("SELECT *", 'run("SELECT * FROM t")', ""),
    ("== null", "", ""),
    ("push --force", "", ""),
    ("import *", "", ""),
    (".unwrap().len()", "", ""),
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
if (a === null || b !== null || c«==null») {}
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
fn f<'a>(x: &'a str) { let s = r#"a " .unwrap().len()"#; x«.unwrap().len()» }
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


# The insight, the triggers, the resolution and the two examples.
EXPLAINED = [
    ("forEach does not wait for async callbacks", ["forEach"], "", "xs.forEach(async x => f(x))", ""),
    ("Keep TLS on", ["strictSSL"], "", "get({ strictSSL: false })", ""),
    ("Timers leak", ["setInterval"], "Call clearInterval", "", ""),
    ("Composed SQL is injectable", ["db.run(", "db.all("], "", 'db.run(f"DROP {x}")', ""),
    ("User input may name no row", ["rows.one("], "Catch NotFound", "", ""),
    ("Querying in a loop is wasteful", ["load("], "", "", ""),
    ("Raw markup is XSS", ["raw("], "Escape it first", "", ""),
    ("Calls can hang", ["post("], "", "post(u)", "post(u, timeout=5)"),
    ("Do not use random for tokens", ["random.choice"], "", "", ""),
    ("Fixed sleeps in tests are flaky", ["sleep("], "", "", ""),
    ("Retry in a loop, and never call connect", ["connect("], "", "", ""),
    ("The shell expands its input", ["call("], "", "call(x, shell=True, check=True)", ""),
    ("The name can be taken meanwhile", ["mktemp("], "", "mktemp(suffix=end)", ""),
    ("Counting to test for one is slow", [".count()"], "", "if rows.count() > 0:", "if rows.exists():"),
    ("Unpacking may fail", [".split("], "", "key, value = line.split('=')", ""),
    ("A request's number may be none", ["float("], "", "float(request.args['n'])", ""),
    ("Errors vanish", ["except Exception"], "", "except Exception:\n    pass", ""),
    ("Avoid innerHTML", ["innerHTML"], "", "el.innerHTML = text", ""),
    ("Bad text becomes 0", ["Atoi("], "", "n, _ := Atoi(s)", "n, err := Atoi(s)"),
    ("A check before unlink is a race", ["isfile("], "", "if isfile(p):\n    unlink(p)", ""),
    (
        "The cause is hidden",
        ["raise"],
        "",
        "except A:\n    raise B()",
        "except A as e:\n    raise B() from e",
    ),
    ("%v loses the cause", ["Errorf"], "", 'Errorf("a: %v", err)', 'Errorf("a: %w", err)'),
]
EXPLAINED_CODE = """
== a.js
xs.forEach(x => f(x)); get({ strictSSL: true })
xs.«forEach»(async x => f(x)); get({ «strictSSL»: false })
class A { start() { this.t = setInterval(f, 1) } stop() { clearInterval(this.t) } }
== b.js
«setInterval»(f, 1)
== a.py
db.all(r"SELECT 1" "FROM t"); load(1); raw(escape('a' + x)); color = random.choice(colors)
try:
    rows.one(request.args['id'])
except NotFound: ...
options = dict(timeout=3)
post(u, **options)
== b.py
«db.all(»"SELECT " + x); rows.one(1); «rows.one(»request.form['id']); raw(x); «raw(»'<b>' + x); «post(»u, **options)
for x in xs:
    if x:
        «load(»x)
token = «random.choice»(letters); «connect(»)
== c.go
Errorf("b: %w", err)
«Errorf»("b: %v", err)
== c.py
call(x, check=True); «call(»x, shell = True); «mktemp(»)
== d.py
total = rows.count(); words = line.split(" "); float(size); isfile(p); raise B()
try: ...
except Exception:
    report()
    raise
except A as e:
    raise B() from e
== e.py
if not rows«.count()»: ...
host, port = address«.split(»":")
n = request.args["n"]
«float(»n)
try: ...
«except Exception»:
    continue
except A:
    «raise» B()
if «isfile(»p):
    os.unlink(p)
== d.js
if (!a || b) el.innerHTML = ""
== e.js
el.«innerHTML» = name
== d.go
n, err := Atoi(s)
n, _ := «Atoi(»s)
== tests/test_a.py
db.all("SELECT " + x); rows.one(1); raw(x); post(u); «sleep(»1)
"""


def test_a_hint_needs_the_fault_and_the_harm_that_the_lesson_describes(tree):
    tree.add(EXPLAINED_CODE)
    places = []
    for start in range(0, len(EXPLAINED), 5):
        entries = [
            entry(
                n, insight=insight, triggers=triggers, resolution=advice, example={"bad": bad, "good": good}
            )
            for n, (insight, triggers, advice, bad, good) in enumerate(EXPLAINED[start : start + 5], 1)
        ]
        lessons = fill(tree, *entries).json("memory", "surface", ".", "--level", "3")["lessons"]
        places += [(one["file"], one["line"], one["column"], one["text"]) for one in lessons]
    assert sorted(places) == sorted(tree.marks)


# Lessons as people write them: the category, insight, resolution, trigger and examples. Then code without
# the fault and, if the lesson can give a hint, code with it and what the hint rests on.
KNOWN, LACK, BANNED, PLACED = "well-known", "lacks", "rules out", "where the lesson warns"
WRITTEN = [
    ("pitfall|A list as a default is made once||def ||", "def f(a=None): b = []", "def g(a=[]): ...", KNOWN),
    ("pitfall|forEach 不会等待 async 回调||.forEach(||", "a.forEach(f)", "a.forEach(async x => f(x))", KNOWN),
    ("pattern|A bare except hides Ctrl-C||except|except: pass|", "except A: pass", "except: log()", KNOWN),
    (
        "pitfall|Never use shell=True||subprocess.run||",
        "subprocess.run(a)",
        "subprocess.run(a, shell=True)",
        KNOWN,
    ),
    (
        "pitfall|yaml.load on uploads runs code||yaml.load||",
        "yaml.load(f, SafeLoader)",
        "yaml.load(f)",
        KNOWN,
    ),
    ("pitfall|Tokens expired hours late||utcnow||", "datetime.now(UTC)", "datetime.utcnow()", KNOWN),
    ("pitfall|eval on user input runs it||eval(||", "model.eval()", "eval(text)", KNOWN),
    (
        "pitfall|A worker hung|Set a timeout|requests.get||",
        "requests.get(u, timeout=1)",
        "requests.get(u)",
        LACK,
    ),
    (
        "pitfall|open() without an encoding varies||open(||",
        "Image.open(p); add_window.open()",
        "open(p)",
        LACK,
    ),
    (
        "pitfall|A pool without a size grows||Pool(|Pool(u)|Pool(u, size=4)",
        "Pool(a, size=1)",
        "Pool(a)",
        LACK,
    ),
    ("pitfall|getargspec is deprecated||getargspec||", "signature(f)", "getargspec(f)", BANNED),
    ("tool-usage|We replaced arrow with pendulum||arrow.||", "pendulum.now()", "arrow.now()", BANNED),
    ("pitfall|Prices in floats drift|Use Decimal|toFixed||", "toFixed(width)", "toFixed(price)", PLACED),
    ("pitfall|resize on thumbnails blurs them||resize(||", "resize(page)", "resize(thumbnail)", PLACED),
    (
        "pitfall|Close the connection pool before forking||os.fork||",
        "os.getpid()",
        "os.fork()",
        "few programs",
    ),
    (
        "pattern|Call sync_ledger after a refund||sync_ledger||",
        "# sync_ledger()",
        "sync_ledger()",
        "few programs",
    ),
    ("pitfall|Compare with is||== None||", "rows.where(User.name == None)", "name == None", "spells"),
    ("pitfall|goto on user input leads anywhere||goto(||", "goto(safe(req.args))", "goto(req.args)", "sign"),
    ("pitfall|A part may be absent||.split(|h.split(' ')[1]|", "a.split(',')[0]", "a.split(',')[2]", "sign"),
    (
        "pitfall|Ask whether any exist||.count()|if a.count() > 0: f()|",
        "a.count() > 1",
        "a.count() != 0",
        "sign",
    ),
    ("pitfall|Bytes vary||.getBytes(|t.getBytes()|t.getBytes(UTF8)", "' '.getBytes()", "t.getBytes()", LACK),
    (
        "pitfall|It wipes fields||to_row(|repo.update(d.to_row())|",
        "d.to_row()  " + "#" * 300,
        "r.update(d.to_row())",
        "few programs",
    ),
    (
        "pitfall|XSS||mark_safe(|mark_safe('<b>' + x)|",
        "mark_safe('<i>' + escape(y))",
        "mark_safe('<i>' + y)",
        "sign",
    ),
    (
        "pitfall|Order varies||dict[str]|for k in names: show(k)|for k in sorted(names): show(k)",
        "a: dict[str]",
    ),
    ("pitfall|It fails quietly|Pass check=True|sh.run(||", "sh.run(a, check=True)", "sh.run(a)", LACK),
    (
        "pitfall|%v hides it||Errorf(|Errorf('%v', e)|Errorf('%w', e)",
        "Errorf('%v', n)",
        "Errorf('%v', e)",
        "sign",
    ),
    ("pitfall|We keep money in cents|Use integers|amount||", "amount = 3"),
    ("pitfall|cache.get gives None for a miss too|Pass a sentinel|cache.get(||", "cache.get(key)"),
    ("pitfall|gather stops at the first failure||gather(|gather(*jobs)|wait(jobs)", "gather(*tasks)"),
    ("pitfall|getlist gives strings||getlist(|getlist(k)|getlist(k, type=int)", "getlist(name)"),
    ("pitfall|Never use readlines on large files||readlines||", "f.readlines()"),
    ("pitfall|A stale row raises it||StaleDataError||", "except StaleDataError: retry()"),
    ("pitfall|Avoid signal chains||signal(||", "signal(name)"),
    ("pattern|Lock the row first||select_for_update(nowait=True)||", "rows.select_for_update(nowait=True)"),
]


def test_a_name_gives_a_hint_only_on_a_ground_and_a_lesson_without_one_is_named(tree):
    entries, expected = [], {}
    for number, (lesson, right, *wrong) in enumerate(WRITTEN, 1):
        category, insight, resolution, trigger, bad, good = lesson.split("|")
        fields = {"category": category, "insight": insight, "resolution": resolution, "triggers": [trigger]}
        entries.append(entry(number, example={"bad": bad, "good": good}, **fields))
        tree.write(f"a{number}.py", "\n".join([right, *wrong[:1]]))
        expected |= {(mem(number), f"a{number}.py", 2): ground for ground in wrong[1:]}
    lessons = fill(tree, *entries).json("memory", "surface", ".", "--level", "3")["lessons"]
    grounds = {(one["entry"]["id"], one["file"], one["line"]): one["ground"] for one in lessons}
    assert sorted(grounds) == sorted(expected)
    assert [place for place, words in expected.items() if words not in grounds[place]] == []
    silent = [mem(number) for number, one in enumerate(WRITTEN, 1) if len(one) == 2]
    assert [one["id"] for one in tree.json("memory", "review")["sharpen"]] == silent


def test_a_broad_trigger_is_silent_until_its_author_sharpens_it(tree):
    tree.write("a.js", "xs.map(x => x)\r\nys.map(async y => f(y))\r\n")
    tree.write("a.md", "Call xs.map(f).\n")
    lesson = ("--category", "pitfall", "--insight", "Mapping gives promises", "--trigger", ".map(")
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


def test_a_call_in_minified_code_is_judged_without_the_far_end_of_its_line(tree):
    example = {"bad": "axios.get(u)", "good": "axios.get(u, {timeout: 5})"}
    fill(tree, entry(1, triggers=["axios.get"], example=example))
    tree.write("a.js", "axios.get(u,{timeout:1});" + "f(a);" * 1000 + "axios.get(u);\n")
    assert surfaced(tree, "a.js") == [1]
