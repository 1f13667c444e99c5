"""Lessons that are worded alike may say the same, the opposite, or something about another thing."""

from tests.subjects.memory.store import ADD, entry, fill, mem

OPPOSED = """
Use bun instead of node for the build scripts | Use node instead of bun for the build scripts
Prefer enums over string unions in the API layer | Prefer string unions over enums in the API layer
Vendor the protobuf compiler in the repository | Don’t vendor the protobuf compiler in the repository
We cache avatars on the edge proxy | We no longer cache avatars on the edge proxy
Enable tracing for the mail worker | Disable tracing for the mail worker
The ledger client is safe across forks | The ledger client is unsafe across forks
Warm the search index before the traffic switch | Warm the search index after the traffic switch
Stop the consumer before draining the topic | Drain the topic before stopping the consumer
Keep audit exports for 30 days in cold storage | Keep audit exports for 90 days in cold storage
Compare ids with === rather than == in templates | Compare ids with == rather than === in templates
When deploying the billing service run the seeds | When deploying the billing service do not run the seeds
Run the browser suite in parallel with shard flags | Stop running the browser suite in parallel: shards are flaky, go serially
Note that the quota counter is thread safe | Note that the quota counter is not thread safe
庫存表要使用觸發器同步數量 | 库存表不要使用触发器同步数量
"""
SAME = """
Never rotate a signing key without a second approver | Always rotate a signing key with a second approver
Use tomllib instead of toml for config parsing | For config parsing, don't use toml, use tomllib
Keep the lease shorter than the heartbeat window | Keep the heartbeat window longer than the lease
Disable previews for draft invoices | Do not enable previews for draft invoices
Disable telemetry for the docs build | Turn off telemetry on the docs build
bulk_create skips signals and model validation | bulk_create does not run signals and model validation
Flush the queue at shutdown so that nothing is lost | Flush the queue at shutdown so that data is not lost
A page holds at most 1,000 tickets per request | A page holds at most 1000 tickets per request
Do not forget to close the cursor in the export worker | Close the cursor in the export worker
Retry the upload when the gateway answers 429 | Retry the upload when the gateway answers 503
Vacuum the Postgres events table every week | Vacuum the PostgreSQL events table every week
"""
APART = """
Put a deadline on each Memcached lookup call | Put a deadline on each Consul lookup call
Show stack traces on error pages in development | Hide stack traces on error pages in production
"""


def test_the_review_tells_them_apart(tree):
    kinds = [[line.split(" | ") for line in text.strip().splitlines()] for text in (OPPOSED, SAME, APART)]
    pairs = [pair for kind in kinds for pair in kind]
    fill(
        tree,
        *(
            entry(2 * at + side, insight=insight, tags=[f"pair-{at}"])
            for at, pair in enumerate(pairs)
            for side, insight in enumerate(pair, 1)
        ),
    )
    review = tree.json("memory", "review")
    assert [one["insights"] for one in review["conflicts"]] == kinds[0]
    assert [sorted(one["insights"]) for one in review["merge"]] == list(map(sorted, kinds[1]))


def test_no_answer_suggests_merging_opposites(tree, tmp_path):
    old, new = OPPOSED.strip().splitlines()[0].split(" | ")
    fill(tree, entry(1, insight=old))
    assert f"retire {mem(1)}" in tree.run(*ADD, new, status=0).stdout
    tree.run("report", "--output", str(tmp_path / "report.html"))
    for said in (tree.run("check", "--show-infos").stdout, (tmp_path / "report.html").read_text("utf-8")):
        assert "to contradict" in said
        assert "Consider merging" not in said
    assert f"  {mem(1)}  {old}\n" in tree.run("memory", "review").stdout


def test_the_answer_to_an_assistant_names_no_duplicate(tree):
    old, new = OPPOSED.strip().splitlines()[0].split(" | ")
    added = fill(tree, entry(1, insight=old)).json(*ADD, new)
    assert (added["near_duplicate"], added["contradicts"]["id"]) == (None, mem(1))


def test_a_lesson_about_another_thing_hides_no_conflict(tree):
    wording = "{} close the cursor after the nightly export job in the {} worker"
    pairs = [("Always", "Oracle"), ("Never", "Postgres"), ("Always", "Postgres")]
    fill(tree, *(entry(at, insight=wording.format(*pair)) for at, pair in enumerate(pairs, 1)))
    assert [one["ids"] for one in tree.json("memory", "review")["conflicts"]] == [[mem(2), mem(3)]]
