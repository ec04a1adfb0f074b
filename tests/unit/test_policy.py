import json

import jsonschema
import pytest
import yaml

from tactful.app.policies import parse
from tactful.core.assets import TEMPLATES
from tactful.core.change import Fragment, Skipped
from tactful.core.errors import PolicyError
from tactful.core.findings import Detection, Finding, Thresholds
from tactful.policy import loading
from tactful.policy.model import Policy
from tactful.policy.rules import Rules
from tactful.policy.schema import schema as current_schema

EVERY_KEY = """\
thresholds: {note: 0.5, warn: 0.7, fail: 0.9}
categories: {profanity: note, sarcasm: "off"}
kinds: {string: "off", review: warn}
fail_after: 10
exclude: ["tests/fixtures/**"]
overrides: [{paths: ["game/dialogue/**"], kinds: {string: "off"}}]
allow: ["DLL hell", "垃圾代码"]
deny: [{term: "nuke it", suggest: "remove it"}]
protect: ["Acme Cloud"]
ignore_authors: ["dependabot[bot]"]
override_label: tactful-ok
report: {comment: findings, inline: true, language: en, template: null}
adapter: null
"""


def rules(text=""):
    return Rules(loading.load(text, "p.yml"), Thresholds(0.5, 0.7, 0.9))


def level(text="", score=0.99, severity=3, words="some rude words", **fragment):
    fragment = Fragment(words, **{"kind": "comment", "path": "src/a.py"} | fragment)
    assessed = rules(text).assess(fragment, [Detection(score, ((0, 4),), "insult", severity)])
    return assessed and assessed[1]


@pytest.mark.parametrize(
    "saved",
    [
        EVERY_KEY.replace('"off"', "off").encode(),
        EVERY_KEY.replace('"off"', "OFF")
        .replace("kinds", "Kinds")
        .replace("note,", "Note,")
        .encode(),
        EVERY_KEY.replace("true", "yes").replace("10", '"10"').encode(),
        f"---\n# Our policy\n\n{EVERY_KEY}\n\n".replace("\n", "\r\n").encode("utf-8-sig"),
        EVERY_KEY.encode("utf-16"),
        EVERY_KEY.encode("gbk"),
    ],
)
def test_a_policy_as_people_save_it(saved):
    assert parse(saved, "p.yml") == loading.load(EVERY_KEY, "p.yml")


@pytest.mark.parametrize("text", ["", "# nothing yet\n", "exclude:\nreport:\n", "allow:\n  -\n"])
def test_an_empty_policy_is_the_default(text):
    assert loading.load(text, "p.yml") == Policy()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("allow: [a]\ntreshold: {}", "line 2: `treshold` is not a key. Did you mean `thresholds`?"),
        ("exlude:", "`exlude` is not a key. Did you mean `exclude`?"),
        (
            "categories:\n  insult: note\n  sarcsm: note",
            "line 3: `categories.sarcsm` is not a key. Did you mean `sarcasm`?",
        ),
        (
            "kinds:\n  string: warning",
            "line 2: `kinds.string` cannot be 'warning'. Did you mean `warn`?",
        ),
        (
            "overrides:\n- paths: [a]\n  kind: {}",
            "line 3: `overrides[0].kind` is not a key. Did you mean `kinds`?",
        ),
        ("overrides:\n- kinds: {}", "line 2: `overrides[0].paths` is missing"),
        ("report: {language: eng}", "Did you mean `en`?"),
        ("thresholds: {warn: 70}", "`thresholds.warn` must be less than or equal to 1"),
        ("thresholds: {warn: .nan}", "`thresholds.warn` must"),
        ("thresholds: {warn: 0.9, fail: 0.6}", "`thresholds` must rise"),
        ("fail_after: 0", "`fail_after` must be greater than or equal to 1"),
        ("exclude: docs", "`exclude` must be a list"),
        ('exclude: ["a\\\\"]', "`exclude` has a bad pattern"),
        ('allow: [" "]', "`allow[0]` must not be empty"),
        ("allow: [a]\nallow: [b]", "line 2: `allow` is given twice"),
        ("exclude:\n  - *.md", "line 2: not valid YAML"),
        ("- a", "the policy must be a mapping"),
        ("allow: &a [*a]", "`allow[0]` must be text"),
        ("allow: " + "[" * 5000, "nested too deeply"),
        (f"overrides: [&o {{paths: [{'a,' * 200}]}}{', *o' * 200}]", "over 20,000 values"),
        ("allow: [“a b”]", "is read as '“a b”'. Here there is a curly quote"),
        ("allow: [傻瓜，笨蛋]", "Here there is a Chinese comma"),
        ("deny: [{term: 黑名单，suggest：拒绝列表}]", "`deny[0].term` is read as"),
        ("fail_after：10", "a full-width colon"),
        ("fail_after:10", "a colon with no space"),
        ("allow: [a]\nkinds：\n  string: off", "a full-width colon"),
        ("kinds:\n\u3000string: off", "a tab or a special space"),
        ("exclude:\n- !keep.md", "`exclude[0]` starts with !"),
        (r"exclude: [tests\data]", "Use / between folders"),
        ("exclude: ['*a*a*a*a*b']", "has over 4 `*` in a name"),
        ("deny: [nuke it]", "Its keys: term, suggest, level"),
        ("allow: [a]\n---\nprotect: [b]", "line 3: a second document"),
        ("#" * 200_001, "longer than 200,000 characters"),
        ("report: {inline: maybe}", "`report.inline` must be true or false"),
        ("fail_after: 2.5", "`fail_after` must be a whole number"),
        ("thresholds:\n  warn: 0,8", "line 2: `thresholds.warn` must be a number, such as 0.8"),
        ("kinds: {string: [off]}", "`kinds.string` must be one word"),
        ('allow: ["\\ud800"]', "escape that is no character"),
    ],
    ids=lambda value: value[:40],
)
def test_a_bad_policy_names_the_key_the_line_and_the_nearest_name(text, message):
    with pytest.raises(PolicyError) as raised:
        loading.load(text, "p.yml")
    assert message in str(raised.value)


def test_what_only_looks_like_a_slip_is_read():
    text = "---\nallow:\n- 你好，世界\nprotect: ['“甲，乙”']\nexclude: [./a.py]\n---\n"
    assert loading.load(text, "p.yml") == Policy(
        allow=("你好，世界",), protect=("“甲，乙”",), exclude=("/a.py",)
    )


def test_the_shipped_schema_is_current_and_agrees():
    schema = json.loads((TEMPLATES / "policy.schema.json").read_bytes())
    assert schema == current_schema()
    jsonschema.validate(yaml.safe_load(EVERY_KEY), schema)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate({"exlude": []}, schema)


@pytest.mark.parametrize(
    ("case", "expected"),
    [
        ({}, "fail"),
        ({"score": 0.8}, "warn"),
        ({"score": 0.6}, "note"),
        ({"score": 0.4}, None),
        ({"severity": 2}, "warn"),
        ({"severity": 1}, "note"),
        ({"words": "rude!"}, "warn"),
        ({"kind": "identifier"}, "warn"),
        ({"kind": "review"}, "warn"),
        ({"text": "categories: {insult: note}"}, "note"),
        ({"text": "categories: {insult: off}"}, None),
        ({"text": "kinds: {comment: warn}"}, "warn"),
        ({"text": "thresholds: {fail: 0.4}", "score": 0.45}, "fail"),
        ({"text": "thresholds: {note: 0.95}", "score": 0.92}, None),
        ({"text": "overrides: [{paths: [src], kinds: {comment: note}}]"}, "note"),
        ({"text": "overrides: [{paths: [docs], kinds: {comment: note}}]"}, "fail"),
        (
            {
                "text": "kinds: {comment: off}\noverrides: [{paths: ['*.py'], kinds: {comment: warn}}]"
            },
            "warn",
        ),
        ({"text": "deny: [{term: rude}]", "score": 0}, "warn"),
        ({"text": "deny: [{term: rude, level: fail}]", "score": 0, "kind": "identifier"}, "fail"),
        ({"text": "deny: [{term: don't}]", "score": 0, "words": "I don’t care"}, "warn"),
        ({"text": "deny: [{term: Tactful Pro}]", "score": 0, "words": "Tactful Pro"}, "warn"),
        ({"text": "deny: [{term: rud}]", "score": 0}, None),
        ({"text": "deny: [{term: rude}]\nallow: [rude words]", "score": 0}, None),
    ],
)
def test_levels(case, expected):
    assert level(**case) == expected


def test_status():
    warning = Finding("f", Fragment("x", "comment"), Detection(1, (), "insult", 2), "warn")
    assert rules().status([warning] * 99, []) == "warn"
    assert rules("fail_after: 2").status([warning], []) == "warn"
    assert rules("fail_after: 2").status([warning] * 2, []) == "fail"
    assert rules().status([], [Skipped("a", "binary")]) == "pass"
    assert rules().status([], [Skipped("a", "too large", unread=True)]) == "warn"


def test_exclude_is_gitignore_syntax():
    excluding = rules('exclude: ["fixtures/", "*.txt", "!keep.txt"]')
    paths = ["a/fixtures/b.py", "a/b.txt", "keep.txt", "a.py"]
    assert [bool(excluding.reason_to_skip(path)) for path in paths] == [True, True, False, False]


@pytest.mark.parametrize(
    ("kind", "text", "expected"),
    [
        (
            "comment",
            "Nuke it, or nuke\nit later; see `nuke it`",
            "Remove it, or remove it later; see `nuke it`",
        ),
        ("identifier", "thenNukeItAll", "thenRemoveItAll"),
        ("identifier", "NUKE_IT", "REMOVE_IT"),
        ("comment", "nuke items", "nuke items"),
    ],
)
def test_a_teams_own_wording_is_put_in(kind, text, expected):
    assert rules(EVERY_KEY).denied.substitute(Fragment(text, kind), ()) == expected
