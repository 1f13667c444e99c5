"""Credentials are refused, found and never shown. Talk about them passes."""

import json
import time

import pytest

from tests.harness.services import in_process
from tests.subjects.memory.credentials import FIRST, SECOND, made_up
from tests.subjects.memory.store import ADD, FILE, entry, fill, load
from uds_lsp.base.errors import UserError
from uds_lsp.subjects.memory.entries.secrets import secrets_in

TALK = r"""
Authorization: Bearer <token>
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
密碼不可明文儲存，請用 bcrypt
密码：至少8位
金鑰是 RSA-2048
""".strip().split("\n")


@pytest.mark.parametrize("forms", [FIRST, SECOND], ids=["first", "second"])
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
