"""What the search knows of words: which say nothing, which say little, and which mean the same."""

import sqlite3
from collections.abc import Sequence
from contextlib import closing
from functools import cache

from msgspec import Struct

from uds_lsp.base.word_lists import lines_of
from uds_lsp.index.cache import CacheFile

# Our own code splits a text, so the tokenizer only has to stem.
TOKENIZER = "porter ascii"

_STOP_WORDS = """
a about above after again against all almost already also although always am an and another any anybody
anyone anything anyway are aren around as at be because been before being below between both but by can
cannot could couldn d did didn do does doesn doing don done down during each either else enough even ever
every everyone everything few for from further get gets getting got had hadn has hasn have haven having he
her here hers him his how however i if in instead into is isn it its itself just let ll m many may maybe me
might more most much must my myself neither never no nobody nor not nothing now of off often on once one
ones only onto or other others our ours out over own please quite rather re really s shall she should
shouldn since so some somebody someone something still such t than thanks that the their theirs them then
there these they this those though through to too under unless until up upon us use used uses using ve very
via was wasn we were weren what whatever when whenever where whether which while who whom whose why will
with within without won would wouldn yet you your
的 了 是 在 吗 呢 吧 啊 呀 嘛 我 你 他 她 它 们 这 那 哪 和 与 或 及 就 都 也 还 又 很 太
把 被 让 给 从 到 对 向 为 会 要 能 有 没 不 却 但 而 才 再 个 些 时 后 里 着 得 地 之 其
请 该 用 去 来 做 上 下 中 好 想 每 只 先 过 一 为什么 为何 什么 怎么 怎样 怎么办 怎么样 如何
可以 可能 应该 需要 必须 是否 是不是 有没有 没有 不会 不能 不要 无法 因为 所以 但是 可是 如果 然后
而且 或者 还是 已经 一直 总是 老是 一个 一些 一下 这个 那个 这样 哪些 哪里 时候 之后 以后 之前 以前
自己 请问 使用 进行 出现 发生 导致 造成 变成 明明 居然 竟然 突然 比较好 多少 知道 关于 以及 所有 每次
其他 里面 现在 帮我 帮忙 一起 一次 一直都 永远 经常 常常 还有 只有 只要 就是 不是 而是 虽然 不过 于是
后来 刚才 刚刚 非常 特别 完全 根本 到底 究竟 好像 似乎 起来 出来 下去 回来 上去 掉 再次 重新 一点 有些
某些 某个 这些 那些 这种 那种 这段 这里 那里 哪个 几个 每个 任何 一定 尽量 最 更 较 并 且 则 即 以 于 由 将
当 应 可 已 仍 此 某 各 等 般 种 项 条 次 笔 台 份 段 到了 不了 不到 不起来 谢谢
"""
_EVERYDAY_WORDS = """
able actually add allow appear ask avoid away back bad become behave best better bit bring buy came care
case cause choose clean clear come common correct current deal difference early easy effect entire exact
example expect explain far feel find fine five follow found four free full gave give given go goes going
gone good great half hand happen hard help high hold home idea important include inside keep kept kind know
late later learn least leave left less level life like line little live long look lot low made main make
matter mean minute moment morning move need next nice night normal ok outside part people person pick place
plan play point possible prefer prevent proper put question reach real reason recommend right safe said say
second see seem seen set several short show side simple single soon stay step strange stuff suddenly suggest
support sure take taken talk tell thing think three tip today together told tomorrow took top try turn two
understand unexpected unexpectedly usual want watch way week weekend weird well went whole work world year
yesterday across ahead anymore apparently arrive begin behind believe certain completely consider constantly
decide despite easily eventually exactly except exist extra fall fell finally forget forgot hit
knew lead likely mostly near nearly notice obvious occur pretty probably properly really recently
sat sit slightly somehow sounds stand suppose ten totally tried twenty worse worth
方法 方式 办法 情况 原因 东西 地方 正常 正确 注意 避免 建议 推荐 最好 今天 明天 昨天 工作 直接 部分
全部 整个 多个 两个
"""
# A programmer's words that are as common in other talk, so that one alone proves little.
_AMBIGUOUS_WORDS = """
account address alarm alert attack background block branch bucket build button cancel cap capture cast catch
character charge class client clock close comment copy cycle date deep die display domain drop element email
event exit fake fast field filter flag focus force form format freeze grow header history host hour image
increase instance item job key kill launch layer leak length letter library limit link list load local lock
lose lost map match message method missing money month mount network number object option order package page
pay phone photo picture pin pipe pool port price print process profile property quick quiet quote race raise
ready record reference release remove repeat replace rise root round row save schedule screen search send
service setting share shell sign signal size sleep slice slow sort space speed state store style table tap
task total track traffic translation type unit update volume wait
"""
# What the messages of all kinds of errors say, so that in one of them it tells nothing of the cause.
_ERROR_WORDS = """
attribute exception expected fatal invalid missing module not_found null object property type unable
uncaught undefined unhandled unknown warning
"""


class Vocabulary(Struct, frozen=True, array_like=True):
    """English is kept by its stems, but for the stop words. A phrase has spaces between its words.

    A sense is a line of the glossary, or a word that only a topic has. It goes by its number.
    """

    stop_words: frozenset[str]
    everyday: frozenset[str]
    ambiguous: frozenset[str]
    of_any_error: frozenset[str]
    senses: dict[str, int]  # By a stem, or by `=` and a word as it is written.
    synonyms: list[str]  # The glossary's lines, with commas between the words. These senses come first.
    openings: frozenset[str]  # The first stems of the phrases.
    topics: list[tuple[int, ...]]  # Those of each sense.
    named: dict[int, tuple[int, ...]]  # The topics that a sense names by itself.

    def sense_of(self, word: str, stem: str) -> int | None:
        written = self.senses.get(f"={word.removesuffix('s')}")
        return self.senses.get(stem) if written is None else written

    def words_of(self, sense: int | None) -> list[str]:
        """Return a sense's line of the glossary, if it has one."""
        return self.synonyms[sense].split(",") if sense is not None and sense < len(self.synonyms) else []


def stems(phrases: Sequence[str]) -> list[str]:
    """Return each phrase with its words as the stems that the full-text index makes of them."""
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute(f"CREATE VIRTUAL TABLE texts USING fts5(text, tokenize='{TOKENIZER}')")
        database.execute("CREATE VIRTUAL TABLE terms USING fts5vocab(texts, instance)")
        database.execute("INSERT INTO texts VALUES (?)", [" ".join(phrases)])
        # The stemmer works on bytes, and may cut a letter outside ASCII in two.
        database.text_factory = lambda data: data.decode(errors="ignore")
        terms = database.execute("SELECT term FROM terms ORDER BY offset").fetchall()
    found = (term for (term,) in terms)
    return [
        " ".join([next(found, word) for word in phrase.split()]) if " " in phrase else next(found, phrase)
        for phrase in phrases
    ]


@cache
def vocabulary() -> Vocabulary:
    """Return the word lists. Stemming them takes longer than a search, so the result is kept."""
    return CacheFile("", "vocabulary", Vocabulary).load_or(_read)


def _read() -> Vocabulary:
    glossary, topics = _lines("glossary.txt"), _lines("topics.txt")
    words = list({word for line in (*glossary, *topics) for word in line if word.isascii()} - {"~", ":"})
    english = [word for word in words if word[0] != "="]
    keys = dict(zip(english, stems(english), strict=True))
    everyday = set(stems(_EVERYDAY_WORDS.split()))
    senses: dict[str, int] = {}
    for number, line in enumerate(glossary):
        for word in line[line[0] == "~" :]:
            senses.setdefault(keys.get(word, word), number)
            everyday.update([keys.get(word, word)] * (line[0] == "~"))
    memberships: list[dict[int, bool]] = [{} for _ in glossary]
    for topic, line in enumerate(topics):
        colon = line.index(":")
        for at, word in enumerate(line):
            if at != colon:
                key = f"={word}" if f"={word}" in senses else keys.get(word, word)
                if senses.setdefault(key, len(memberships)) == len(memberships):
                    memberships.append({})
                memberships[senses[key]].setdefault(topic, at < colon)
    phrases = [word for word in english if " " in word]
    for word, joined in zip(phrases, stems([word.replace(" ", "") for word in phrases]), strict=True):
        senses.setdefault(joined, senses[keys[word]])
    return Vocabulary(
        frozenset(_STOP_WORDS.split()),
        frozenset(everyday),
        frozenset(stems(_AMBIGUOUS_WORDS.split())),
        frozenset(stems([word.replace("_", " ") for word in _ERROR_WORDS.split()])),
        senses,
        [",".join(word.lstrip("=") for word in line if word != "~") for line in glossary],
        frozenset(keys[word].partition(" ")[0] for word in phrases),
        [tuple(own) for own in memberships],
        {sense: tuple(filter(own.get, own)) for sense, own in enumerate(memberships) if any(own.values())},
    )


def _lines(name: str) -> list[list[str]]:
    return [[word.replace("_", " ") for word in line.split()] for line in lines_of(__file__, name)]
