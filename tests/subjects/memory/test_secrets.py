"""Credentials are refused, found and never shown. Talk about them passes."""

import json
import os
import time
from pathlib import Path

import pytest
import yaml

from tests.harness.services import assistant, in_process
from tests.subjects.memory.credentials import FIRST, SECOND, SPELLINGS, THIRD, made_up
from tests.subjects.memory.store import ADD, FILE, entry, fill, load, mem
from uds_lsp.base.errors import UserError
from uds_lsp.subjects.memory.entries.secrets import secrets_in

TALK = r"""
Authorization: Bearer <token>
variable "db_password" { default = "changeme" }
aws ssm put-parameter --name /db/password --value "$DB_PASSWORD"
Authorization: Bearer $ACCESS_TOKEN
Authorization: Basic base64(user:password)
Basic authentication sends the password in clear
api_key = os.environ['API_KEY']
const apiKey = process.env.API_KEY_V2;
token = base64Token
token: ${{ secrets.GITHUB_TOKEN }}
secret: OAUTH2_CLIENT_SECRET
password = bcrypt2.hash256(raw)
password = request.form["password"]
connect(user=user, password=db_password)
DB_PASSWORD=changeme
DB_PASSWORD=your_password_here
DB_PASSWORD=${DB_PASSWORD}
DB_PASSWORD=$(cat /run/secrets/db)
DB_PASSWORD_FILE=/run/secrets/db1
API_KEY=YOUR_API_KEY
Server=db;Uid=sa;Pwd=<password>;
Server=db;Password=********;
PWD=/home/ci/build2
"password": "required"
password: "{{ vault_db_password }}"
postgres://user:password@localhost:5432/db
redis://app:${REDIS_PASSWORD}@cache
ssh://git@git.test:2222/a/b.git
curl -u user:pass https://x.test
curl -u "$USER:$TOKEN" https://x.test
docker run -u 1000:1000 -p 8080:8080 mysql
mysql -u root -p app
The --password flag shows in ps, so use --password-stdin
The password is hashed with argon2id, not SHA-256
Password: minimum 12 characters
Rotate the token every 90days, and the secret is base64-encoded
the token is sha256-v2-encoded
Tests pass: 120/120
The password prompt hangs on Windows11 and Ubuntu2204
Login broke in React@18 and in Upstream#1234
max_tokens=4096
cache_key = "user_profile_v2_2024"
Idempotency-Key: 550e8400-e29b-41d4-a716-446655440000
Fixed in 9fceb02d0ae598e95dc970b74767f19372d61af8
integrity sha512-z4PhNX7vuL3xVChQ1m2AB9Yg5AULVxXcg/SpIdNs6c5H0NE8XYXysP+DGNKHfuwvY7kxvUdBeoGlODJ6+SfaPg==
The charge pi_3MtwBwLkdIwHu7ix28a3tqPa failed
See https://docs.test/d/1BxiMVs0XRA5nFMdKvBdBZjgmUUqptlbs74OgvE2upms/edit
Call convertUtf8ToBase64StringWithoutPadding first
AbstractOAuth2TokenAuthenticationToken is abstract
task-management-and-other-long-hyphenated-words
A file that starts with -----BEGIN PRIVATE KEY----- is PKCS8
DB_PASSWORD="your password here"
DB_PASSWORD="the database password"
DB_PASSWORD=[password]
DB_PASSWORD=settings.db_password
DB_PASSWORD=changeme,DB_USER=app
DB_PASSWORD=ваш_пароль
Passwort: mindestens 12 Zeichen
password: sha-256
Authorization: Basic dXNlcjpwYXNz
http://localhost:8080/users/bob@x.test
smtp.login("bob", "password")
密碼不可明文儲存，請用 bcrypt
密码：至少8位
金鑰是 RSA-2048
""".strip().split("\n")


@pytest.mark.parametrize("forms", [FIRST, SECOND, THIRD], ids=["first", "second", "third"])
def test_nineteen_in_twenty_credentials_are_refused(tree, forms):
    call, made, stored = in_process(tree), made_up(forms, 13), []
    for text, secret in made:
        try:
            call("memory_record", insight="It failed", category="pitfall", context=text)
        except UserError as error:
            refusal = str(error)
        else:
            stored.append(text)
            continue
        assert refusal.startswith("`context` holds what looks like")
        assert secret not in refusal
    assert (len(made), stored[5:]) == (100, [])


def test_other_spellings_are_refused_and_masked_whole(tree):
    call, made = in_process(tree), made_up(SPELLINGS, 13)
    for text, _ in made:
        with pytest.raises(UserError, match="holds what looks like"):
            call("memory_record", insight="It failed", category="pitfall", context=text)
    for text, secret in made:
        fill(tree, entry(1, insight=f"Tea {text}"), name=".memory/pitfall.jsonl")
        masked = json.dumps(text.replace(secret, "********"))[1:-1]
        assert masked in json.dumps(call("memory_query", text="tea"))


@pytest.mark.parametrize("name", [FILE, ".memory/pitfall.jsonl"])
def test_check_finds_them_as_a_file_spells_them_and_the_fix_takes_them_out(tree, name):
    made = [pair for pair in made_up(FIRST + SECOND.lstrip(), 13) if secrets_in(pair[0])]
    fill(tree, *(entry(number, context=text) for number, (text, _) in enumerate(made, 1)), name=name)
    lines = tree.read(name).split("\n")
    for one in reversed(tree.findings("--select", "memory:secret")):
        start, end = (
            lines[one["line"] - 1][: one["column"] - 1],
            lines[one["endLine"] - 1][one["endColumn"] - 1 :],
        )
        lines[one["line"] - 1 : one["endLine"]] = [f"{start}REDACTED{end}"]
    tree.write(name, "\n".join(lines))
    left = json.dumps(load(tree, name))
    assert [text for text, secret in made if secret in left] == []
    assert (len(load(tree, name)), tree.findings()) == (len(made), [])


TOKEN, PASSWORD, KEY_LINE, ALONE = (
    secret for _, secret in made_up("«ghp_{a36}»\n«{w0}»\n«{b64}»\n«npm_{a36}»", 2)
)


@pytest.fixture
def leaky(tree):
    """A store with credentials wherever text can stand, beside other faults on the same lines."""
    begin = "-----BEGIN " + "PRIVATE KEY-----"
    shared = [f"pool-{TOKEN}", "pool"]  # PyYAML writes the second use as an alias.
    first = entry(
        1,
        insight=f"Close the pool {'very ' * 15}early with {TOKEN} or it hangs",
        context=f"The password is {PASSWORD}",
        resolution=f"Type {PASSWORD} again",
        example={"bad": f"{begin}\n{KEY_LINE}\n{KEY_LINE[::-1]}"},
        tags=shared,
        triggers=["fork(", f"login({TOKEN})"],
        related=[TOKEN],
        feedback=[{"date": "2026-06-01", "result": "needs-revision", "note": f"密碼：{PASSWORD}"}] * 2,
    )
    second = entry(2, insight=first["insight"], tags=shared, confidence="50%")
    third = entry(3, category=f"{'long ' * 8}{TOKEN}", tags=f"a, {TOKEN}", validity={"type": TOKEN})
    fill(tree, first, second, third, entry(4, id=ALONE), entry(5, insight="Tea"))
    fill(tree, first | {"id": mem(6), "confidence": "50%"}, name=".memory/pattern.jsonl")
    tree.write(".memory/_index.yaml", f"total_entries: 0  # {TOKEN}\nby_category:\n  pitfall: []\n")
    tree.write("app.py", f"fork()  # {mem(1)}\n")
    return tree


def assert_masked(output):
    text = output if isinstance(output, str) else repr(output)
    shown = [
        one
        for one in (TOKEN[4:12], TOKEN[-8:], PASSWORD, KEY_LINE[:8], KEY_LINE[:8][::-1], ALONE[4:12])
        if one in text
    ]
    assert not shown, text
    return text


def test_no_command_and_no_cache_shows_a_credential(leaky):
    both = ["check --show-infos", "memory query pool", "memory review", "memory surface app.py --level 3"]
    both += ["graph", f"impact {mem(1)}", f"memory feedback {mem(1)} valid"]
    plain = [
        "check --format sarif",
        "check --format github",
        "check --diff --unsafe-fixes",
        "graph --format dot",
    ]
    for words in (*both, *(f"{one} --json" for one in both), *plain, "check --fix"):
        done = leaky.run(*words.split())
        assert done.returncode < 2, done.stderr
        assert assert_masked(done.stdout + done.stderr)
    assert "early with ******** or it hangs" in leaky.run("memory", "query", "pool").stdout
    leaky.write(".memory/pitfall-broken.yaml", f"- id: {mem(9)}\n  password: *{PASSWORD}\n")
    for words in ("check", "check --json", "memory query pool", f"memory retire {mem(1)}"):
        done = leaky.run(*words.split())
        assert "pitfall-broken.yaml" in assert_masked(done.stdout + done.stderr)
    caches = [path for path in Path(os.environ["XDG_CACHE_HOME"]).rglob("*") if path.is_file()]
    assert "Close the pool" in assert_masked([path.read_bytes() for path in caches])


async def test_no_tool_shows_a_credential(leaky):
    async with assistant(leaky) as call:
        checked = await call("check_files")
        assert any(fix["diff"] for one in checked["findings"] for fix in one["fixes"])
        assert_masked(checked)
        assert_masked(await call("memory_review"))
        for answer in (
            await call("memory_query", text="pool"),
            await call("memory_surface", task="fork( the pool", level=3),
            await call("lookup_artifact", nodeId=mem(1)),
            await call("search_artifacts", text="pool"),
        ):
            assert "********" in assert_masked(answer)


async def test_no_editor_feature_shows_a_credential(leaky, editor):
    one = await editor("== .memory/pitfall-new.yaml\n- id: MEM-2026-0009\n  tags: [po‸]\n")
    assert await one.labels() == ["pool"]
    for answer in (
        await one.hover("app.py", mem(1)),
        await one.hover("app.py", "fork"),
        await one.diagnostics("app.py"),
        await one.request("textDocument/documentSymbol", text_document=one.document(FILE)),
        await one.request("workspace/symbol", query="pool"),
    ):
        assert "Close the pool" in assert_masked(answer)
    assert_masked([await one.diagnostics(FILE), await one.titles(FILE, "a, gh")])


def test_writes_keep_the_users_text(leaky):
    fill(leaky, *json.loads(json.dumps(load(leaky))))  # An entry with an anchor in use cannot be moved.
    before = {one["id"]: one for one in load(leaky)}
    leaky.run("memory", "feedback", mem(1), "valid", status=0)
    leaky.run("memory", "merge", mem(5), mem(1), status=0)
    leaky.run("memory", "retire", mem(6), status=0)
    leaky.run("check", "--fix", "--unsafe-fixes")
    assert not any(b"****" in data for data in leaky.snapshot().values())
    kept, first = load(leaky)[-1], before[mem(1)]
    for name in ("context", "resolution", "example", "tags", "triggers", "related"):
        assert kept[name] == first[name] == load(leaky, ".memory/archive/pitfall.yaml")[0][name]
    assert kept["feedback"][:2] == first["feedback"]


def test_a_password_that_is_written_with_escapes_is_masked(tree):
    tree.write(FILE, yaml.safe_dump([entry(1, insight=f"Tea needs DB_PASSWORD=Grün{PASSWORD} now")]))
    assert "\\xFC" in tree.read(FILE)
    assert "DB_PASSWORD=******** now" in tree.run("memory", "query", "tea").stdout


def test_a_patch_near_a_credential_still_applies(tree):
    fill(tree, entry(1, insight=f"Use {TOKEN}", confidence="50%"), entry(2, confidence="60%"))
    patch = assert_masked(tree.run("check", "--diff", status=1).stdout)
    tree.write("../fix.patch", patch)
    tree.git("apply", "../fix.patch")
    assert (load(tree)[0]["insight"], load(tree)[0]["confidence"]) == (f"Use {TOKEN}", 0.5)
    assert tree.rules() == ["memory:secret"]


def test_placeholders_and_talk_about_secrets_pass(tree):
    talk = [*TALK, "ghp_" + "x" * 36]
    assert [tree.text_of(one) for one in fill(tree, entry(1, triggers=talk)).findings()] == []
    tree.run(*ADD, "Talk", "--context", "\n".join(talk), status=0)


@pytest.mark.parametrize(
    "piece",
    ["a1B", "password=", "key_", "curl -u ", "://a:", "mysql ", "sk_live_1aB2cD3eF4 ", "\\n", "login "],
)
def test_the_time_grows_with_the_text_and_no_faster(piece):
    def seconds(size):
        started = time.process_time()
        secrets_in(piece * (size // len(piece)))
        return time.process_time() - started

    assert seconds(20_000) < 30 * seconds(2_000) + 0.1


@pytest.mark.corpus
@pytest.mark.parametrize("name", ["uds", "ecc", "govuk-aws", "madr", "openspec", "project-os-cockpit"])
def test_at_most_one_line_of_prose_in_a_thousand_is_refused(corpus, name):
    texts = (
        data.decode(errors="replace")
        for path, data in corpus(name).snapshot().items()
        if path.endswith(".md")
    )
    lines = [line for text in texts for line in text.splitlines() if line.strip()]
    assert len(lines) > 500
    assert sum(bool(secrets_in(line)) for line in lines) * 1000 <= len(lines)
