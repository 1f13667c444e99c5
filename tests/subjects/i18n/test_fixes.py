"""Fixes that rewrite a person's words must lose none of them."""

import re
from urllib.parse import quote

from hypothesis import given, settings
from hypothesis import strategies as st

from uds_lsp.subjects.i18n.ascii import english_only, typography

WORDS = ["Plans", "trips", "API", "Keywords", "when"]
MARKS = [
    " ",
    " | ",
    "|",
    "（",
    "）",
    "(",
    ")",
    ". ",
    "。",
    "，",
    ", ",
    "、",
    ": ",
    "\n",
    "—",
    "\u200b",
    "·",
    "×",
]
FOREIGN = ["規劃", "旅程", "旅行する", "поездка", "（規劃）", " | 規劃旅程", "Keywords: "]


def test_a_keyword_that_is_a_number_stays():
    assert english_only("Keywords: python, 3.12, 設計, 24/7.") == "Keywords: python, 3.12, 24/7."


@settings(max_examples=1500, derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from(WORDS + MARKS + FOREIGN), max_size=12).map("".join))
def test_no_english_word_is_lost_or_joined(text):
    def words(text):
        return [word for word in re.findall("[A-Za-z]+", text) if word.strip("x")]  # `x` stands for `×`.

    assert words(english_only(text)) == words(typography(text)) == words(text)


def test_the_script_fix_converts_words_and_leaves_those_that_are_right(tree):
    tree.add("""
        == locales/zh-CN/docs/mixed.md
        專案的程式碼
        ## 專案說明文件
        这个文件和程序里有程式碼，见[说明](#專案說明文件)。
        修改文件的說明
        == locales/zh-CN/docs/whole.md
        # 文件
        軟體和網路
        == locales/zh-TW/docs/a.md
        项目的代码，平台
        這份文件說明软件
    """)
    assert tree.fix("--unsafe-fixes") == []
    assert [
        tree.read(f"locales/{name}.md") for name in ("zh-CN/docs/mixed", "zh-CN/docs/whole", "zh-TW/docs/a")
    ] == [
        "项目的代码\n## 项目说明文档\n这个文件和程序里有代码，见[说明](#项目说明文档)。\n修改文件的说明\n",
        "# 文档\n软件和网络\n",
        "專案的程式碼，平台\n這份文件說明軟體\n",
    ]


def test_the_script_fix_breaks_no_link(tree):
    tree.add(f"""
        == locales/zh-CN/docs/a.md
        # 專案
        [一](#{quote("專案")})，[二](b.md#軟體)，这个见[專案說明文件]

        [專案說明文件]: b.md
        == locales/zh-CN/docs/b.md
        # 軟體
        [說明](a.md#專案)
        == README.md
        [a](locales/zh-CN/docs/a.md#專案) [b](other.md#專案)
    """)
    assert tree.fix("--unsafe-fixes") == []
    assert [
        tree.read(name) for name in ("locales/zh-CN/docs/a.md", "locales/zh-CN/docs/b.md", "README.md")
    ] == [
        f"# 项目\n[一](#{quote('项目')})，[二](b.md#软件)，这个见[项目说明文档]\n\n[项目说明文档]: b.md\n",
        "# 软件\n[说明](a.md#项目)\n",
        "[a](locales/zh-CN/docs/a.md#项目) [b](other.md#專案)\n",
    ]
