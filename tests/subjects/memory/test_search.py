"""What a question finds by its words, and the index that is kept for that."""

import os
from pathlib import Path

from tests.harness.services import assistant
from tests.subjects.memory.store import FILE, entry, fill, found, mem, numbers, surfaced

LESSONS = [
    entry(1, insight="In a container, localhost is not the host", resolution="Else you get ECONNREFUSED"),
    entry(2, insight="訊息可能重複投遞，消費者必須冪等"),
    entry(3, insight="Retrying at once is not working well", example={"good": "sleepWithJitter(n)"}),
    entry(4, insight="資料庫連線逾時要先檢查連線池"),
    entry(5, insight="PostgreSQL blocks writes while it builds an index", tags=["migration"]),
    entry(6, insight="Rotate the work tree's café logs"),
    entry(8, insight="Accessing a relation for each row is an N+1", resolution="Use select_related"),
]
TRACE = """Uncaught in /home/ann/work/logs/index.js
Error: connect ECONNREFUSED 127.0.0.1:5432
    at TCPConnectWrap.afterConnect [as oncomplete] (node:net:1555:16)
    at retry (/srv/migration/index.js:3:1)
"""


async def test_questions(tree):
    async with assistant(fill(tree, *LESSONS)) as call:
        for question, expected in [
            ("econnrefused", [1]),
            (TRACE, [1]),
            ("重复", [2]),
            ("幂等", [2]),
            ("池", [4]),
            ("数据库连接超时怎么办", [4]),
            ("database connection timeouts", [4]),
            ("建立索引的時候會阻塞嗎", [5]),
            ("postgres", [5]),
            ("ＭＩＧＲＡＴＩＯＮＳ", [5]),
            ("retries", [3]),
            ("sleep_with_jitter", [3]),
            ("cafe", [6]),
            ("hundreds of queries make the ORM slow", [8]),
            ("迴圈裡的查詢太多，頁面很慢", [8]),
            ("keyboard accessibility for a dropdown", []),
            ("how do I rotate a photo in my holiday album", []),
            ("my printer is not working", []),
            ("今天晚餐吃什麼", []),
            ('" OR * NEAR( {title}: _', []),
            ("?", []),
        ]:
            answer = await call("memory_query", text=question)
            assert numbers(answer["entries"])[:1] == expected, question
    assert surfaced(tree, "--task", TRACE)[0] == 1
    assert surfaced(tree, "--task", "my printer is not working") == []


def test_the_kept_index_follows_the_files_and_may_be_lost(tree):
    fill(tree, *LESSONS).write("sub/.memory/notes.yaml", "of: another tool\n")
    tree.commit()
    assert numbers(tree.json("memory", "query", "localhost", cwd="sub")["entries"]) == [1]
    tree.write(FILE, tree.read(FILE).replace("localhost", "localhose"))
    fill(tree, entry(7, insight="localhost"), name=".memory/pattern.jsonl")
    assert found(tree, "localhost") == [7]
    (tree.root / ".memory/pattern.jsonl").unlink()
    assert found(tree, "localhost") == []
    (kept, *others) = Path(os.environ["XDG_CACHE_HOME"], "uds-lsp").rglob("*.sqlite")
    for path in (kept, *others):
        path.write_bytes(b"damaged" * 1000)
    assert found(tree, "localhose") == [1]
    unwritable = os.environ | {"UDS_LSP_CACHE": str(tree.root / FILE)}
    assert mem(1) in tree.run("memory", "query", "localhose", env=unwritable, status=0).stdout


def test_specs_and_decisions_are_found_by_what_they_say(tree):
    tree.add("""
        == docs/SPEC-001.md
        # Accounts
        After five wrong passwords, the login is locked for an hour.
        == docs/DEC-001.md
        # 儲存方式
        我們選擇用資料庫保存訂單，見 SPEC-001。
    """)
    for text, expected in [
        ("what happens on a wrong password", ["SPEC-001"]),
        ("订单存在哪个数据库", ["DEC-001"]),
        ("SPEC-0", ["SPEC-001"]),
        ("my printer is not working", []),
    ]:
        assert [one["id"] for one in tree.json("search", text)["artifacts"]] == expected


def test_a_model_that_cannot_be_used_leaves_the_words_and_says_so(tree):
    fill(tree, *LESSONS)
    gone = os.environ | {"UDS_LSP_MODEL": str(tree.root / "gone")}
    done = tree.run("memory", "query", "localhost", env=gone, status=0)
    assert mem(1) in done.stdout
    assert "rests on words alone" in done.stderr
    assert "is no folder" in tree.run("model", "use", "./gone/a", status=2).stderr
