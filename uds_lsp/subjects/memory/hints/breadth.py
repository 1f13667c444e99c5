"""How much a trigger says by itself: `forEach(async` and `os.fork` much, and `.map(` nothing."""

import os
import re
from functools import cache
from typing import Literal

from uds_lsp.base.patterns import compiled

# "generic" is syntax, or a method that many types have. "everyday" is a function that most programs call.
# A "name" is one that many programs use, and a "rare" one is not, as a project's own names are not.
Breadth = Literal["generic", "everyday", "name", "rare", "spelt"]
BROAD = ("generic", "everyday")

_KEYWORDS = """
and as assert async await break case catch class const continue def default defer del delete do elif else
except false finally for from func function go if import in instanceof is lambda let new nil none not null of
or raise range return self static switch this throw true try typeof undefined var void while with yield
"""
_EVERYDAY = """
abs add all any append apply args array assign at body bool boolean buffer bytes call clear client clone close
commit compile concat config console contains context copy count create ctx data date datetime db debug decode
dict document dump dumps each encode endswith entries enumerate env environ equal err error errorf errors
exception execute exists extend fetch file filter find first float floor fmt foreach form format get getattr
getenv hasattr has headers id includes index indexof info input insert int isinstance items join json key keys
last len length list load loads log logger logging lower make map match math max message min model name next
now number object objects open os params parse parsefloat path pop post print printf println process
props push put query re read reduce remove render replace req request res resp response result reverse round
run save search send session set setattr settimeout size slice some sort sorted splice split sprintf
start startswith state status str string stringify strings strip sub substring sum test text then time
timezone tolowercase tostring trim type update upper url usecallback useeffect usememo useref usestate user
value values warn warning window write zip
"""
_SYNTAX = frozenset(_KEYWORDS.split())
COMMON = _SYNTAX | frozenset(_EVERYDAY.split())
_WORD = compiled(r"_*[^\W\d_]\w*")
# These narrow nothing down, as in `new Date(`, `[0]`, `.slice(0,` and `+= 1`.
_FILLER = compiled(r"(?<!\.)\b(?:new|const|let|var)\b|\[\d\]|\b\d,|^\W*\d$")
# One name, with its owners and its bracket, or an operator. Any other trigger also says how a name is used.
_NAME = compiled(r"\$?[.@]?[^\W\d]\w*(?:(?:\.|::|->)\w+)*\s*(?:[.(\[]\s*\)?)?|[-+*/%=!<>&|?.(\s]*")
# What linters report wherever it stands, so that a lesson on it has nothing to prove.
_NOTORIOUS = compiled(
    r"eval|[\w.]*utc(?:now|fromtimestamp)|yaml\.load|pickle(?:\.loads?)?|(?:tempfile\.)?mktemp|os\.system"
    r"|document\.write|strc(?:py|at)|except:|shell=true|verify=false|\.?foreach\(async"
)


def is_notorious(trigger: str) -> bool:
    return bool(_NOTORIOUS.fullmatch(re.sub(r"\s|\(\)?\s*$", "", trigger.lower())))


def breadth_of(trigger: str) -> Breadth:
    text, words = _FILLER.sub("", trigger.lower()).strip(), _WORD.findall(trigger.lower())
    if not _NAME.fullmatch(text) and words:
        return "spelt"
    if not COMMON.issuperset(words):
        return "name" if _widely_used().issuperset(word for word in words if len(word) > 1) else "rare"
    is_method = text.startswith(".") and len(words) == 1
    return "generic" if is_method or _SYNTAX.issuperset(words) else "everyday"


@cache
def _widely_used() -> frozenset[str]:
    with open(os.path.join(os.path.dirname(__file__), "widely_used.txt"), encoding="utf-8") as file:
        return COMMON.union(*(line.split() for line in file if not line.startswith("#")))
