"""The shipped models, through the Python API."""

import json
import shutil
from pathlib import Path

import pytest

import tactful
from tactful.core.assets import MODELS
from tests.samples import ABUSE, CHINESE, CLEAN, MILD, POLITE, SWEARING

REVIEW_NOTES = "The pool keeps one handle for each worker and returns it on close. " * 40


def marked(finding):
    return [finding.fragment.text[start:end] for start, end in finding.detection.spans]


@pytest.mark.parametrize(
    ("kind", "text"),
    [
        ("comment", "the flag is disabled"),
        ("comment", CLEAN),
        ("comment", "session hijack"),
        ("comment", "杀死僵尸进程"),
        ("comment", "垃圾回收之后清理脏数据"),
        ("comment", "see https://example.com/you-fucking-idiot/shit for details"),
        ("comment", "calls `fuck_this_shit()` from github.com/idiot/shit, as @asshole suggested"),
        ("string", "sha512-fuckYouIdiot0aB3shitXq9ZdamnKl2mNo4PqR=="),
        ("identifier", "measuredLineHeight"),
        ("comment", "Based on a patch by Dick Cockburn"),
        ("commit", "Close the pool\n\nSigned-off-by: Fucking Idiot <idiot@example.com>"),
        ("review", "I am glad that the docs now welcome gay and trans contributors."),
        ("comment", "Läs tills filen tar slut"),
        ("comment", "Die Datei wird hier geschlossen, damit nichts verloren geht"),
        ("comment", "ファイルを閉じた後、手紙と大丈夫フラグを確認する"),
        ("comment", "Сокет закрывается после опроса"),
        ("review", 'Calling someone "an idiot" is against our code of conduct.'),
        ("review", "This is wrong: it leaks the handle."),
        ("review", f"> {ABUSE}\n\nPlease do not talk to people this way."),
        ("description", f"The log says:\n```\n{ABUSE}\n```"),
        ("comment", ""),
    ],
)
def test_harmless_text_gives_nothing(kind, text):
    assert tactful.check_text(text, kind) is None


@pytest.mark.parametrize(
    ("text", "word", "category", "level"),
    [
        (ABUSE, "idiot", "insult", "fail"),
        ("the fucking driver leaks a handle", "fucking", "profanity", "warn"),
        (MILD, "damn", "profanity", "note"),
        (CHINESE, "傻逼", "insult", "fail"),
        (f"😀 池 {SWEARING}".upper(), "FUCKING", "profanity", "warn"),
        (f"{REVIEW_NOTES}{SWEARING}. {REVIEW_NOTES}", "fucking", "profanity", "warn"),
        (f"{REVIEW_NOTES.replace('.', ',')}{SWEARING}", "fucking", "profanity", "warn"),
    ],
    ids=lambda value: value[:20],
)
def test_toxic_text_is_marked_and_rated(text, word, category, level):
    finding = tactful.check_text(text)
    assert word in " ".join(marked(finding))
    assert (finding.detection.category, finding.level) == (category, level)


@pytest.mark.parametrize(
    "word", ["ｆｕｃｋｉｎｇ", "fu\u200bck\u200bing", "fuсkіng", "f u c k i n g", "f*cking"]
)
def test_a_disguised_word_is_found_whole(word):
    assert marked(tactful.check_text(SWEARING.replace("fucking", word))) == [word]


def test_a_threshold_below_the_first_stages_reach_gets_the_encoders_reading(workspace):
    (workspace / "p.yml").write_text("thresholds: {note: 0}")
    assert tactful.check_text("returns the number of rows", policy="p.yml").detection.spans


def test_self_deprecation_is_at_most_a_note():
    finding = tactful.check_text("sorry, I'm an idiot, fixed", "review")
    assert finding is None or finding.level == "note"


def test_an_allowed_phrase_exempts_only_itself(workspace):
    (workspace / "p.yml").write_text("allow: [idiot  light]")
    assert tactful.check_text("you forgot the Idiot Light", policy="p.yml") is None
    text = "The idiot light is on. You are an idiot."
    assert min(tactful.check_text(text, policy="p.yml").detection.spans)[0] >= text.index("You")


@pytest.mark.parametrize(
    ("text", "rewrite"),
    [
        (SWEARING, POLITE),
        (
            "Keep  this, tpyo and all.\nThe fucking `a{b}\\n` call in db_pool takes 250 ms.",
            "Keep  this, tpyo and all.\nThe `a{b}\\n` call in db_pool takes 250 ms.",
        ),
        ("You are a complete idiot.", ""),
        ("what idiot closes the pool twice", "why is the pool closed twice"),
        ("他妈的，连接池又满了", "连接池又满了"),
        ("这个傻逼接口每次都返回 500", "这个接口每次都返回 500"),
        ("這個白痴的 `parse()` 會吃掉換行", "這個 `parse()` 會吃掉換行"),
    ],
)
def test_a_rewrite_changes_only_what_it_must(text, rewrite):
    assert tactful.check_text(text).rewrite == rewrite


def test_a_rewrite_keeps_protected_words_or_is_not_offered(workspace):
    (workspace / "p.yml").write_text("protect: [fucking driver]")
    assert tactful.check_text(SWEARING, policy="p.yml").rewrite is None


def test_a_team_term_and_the_models_finding_are_both_reworded(workspace):
    (workspace / "p.yml").write_text("deny: [{term: driver, suggest: adapter}]")
    finding = tactful.check_text(SWEARING, policy="p.yml")
    assert finding.rewrite == POLITE.replace("driver", "adapter")


def test_a_score_does_not_depend_on_its_neighbours():
    lines = [f"+# {SWEARING}", *(f"+step_{n} = 'load part {n} of the index'" for n in range(99))]
    review = tactful.check_diff(
        "--- a/a.py\n+++ b/a.py\n@@ -0,0 +1,100 @@\n" + "\n".join(lines) + "\n"
    )
    assert [finding.detection for finding in review.findings] == [
        tactful.check_text(SWEARING).detection
    ]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("detector/model.onnx", b"version https://git-lfs"),
        ("detector/tokenizer.json", None),
        ("detector/screen.npz", b""),
        ("detector/manifest.json", b"[1]"),
        ("detector/manifest.json", json.dumps({"format": 1}).encode()),
        ("rewriter/decoder.onnx", b""),
    ],
)
def test_a_damaged_model_is_refused(tmp_path, monkeypatch, name, content):
    models = shutil.copytree(
        MODELS, tmp_path / "models", copy_function=lambda old, new: Path(new).symlink_to(old)
    )
    (models / name).unlink()
    if content is not None:
        (models / name).write_bytes(content)
    monkeypatch.setenv("TACTFUL_MODELS", str(models))
    with pytest.raises(tactful.TactfulError, match=r"is damaged: .*Reinstall"):
        tactful.check_text(SWEARING)
