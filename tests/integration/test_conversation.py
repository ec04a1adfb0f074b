"""Review comments, overruling, and the feedback that comes of it."""

import json

import pytest

from tactful.platforms import ledger
from tactful.platforms.conversation import REPORT_MARK
from tests.fakes.server import Refusal
from tests.samples import ABUSE, CLEAN, POLITE, SWEARING, python


@pytest.mark.parametrize("place", ["conversation", "line", "review"])
def test_a_rude_reviewer_warns_and_is_not_named(platform, history, ci, place):
    history.on_main({".tactful.yml": "fail_after: 1\nkinds: {review: fail}"})
    history.commit({"db.py": python(CLEAN)})
    note = platform.say("grumpy", ABUSE, place=place)
    result = ci(platform)
    assert (result.code, result.json["status"]) == (0, "warn")
    assert f"{note.id})" in platform.report
    assert "grumpy" not in platform.report + result.out


@pytest.mark.parametrize(("policy", "status"), [("", "warn"), ("kinds: {review: fail}", "fail")])
def test_the_authors_own_comment_fails_only_by_policy(platform, history, ci, policy, status):
    history.on_main({".tactful.yml": policy})
    platform.say("author", ABUSE)
    assert ci(platform).json["status"] == status


def test_quoting_abuse_to_object_is_fine(platform, ci):
    platform.say("reviewer", f"> {ABUSE}\r\n\r\nPlease keep it civil.")
    platform.say(None, "Thanks, merged.")
    assert ci(platform).findings == []


def test_what_is_not_public_is_never_quoted(platform, ci):
    platform.say("reviewer", ABUSE, place="review", internal=True)
    assert ci(platform).findings == []


def test_gitlab_system_notes_are_not_wording(gitlab, ci):
    gitlab.say("author", f"changed title from {ABUSE}", place="system")
    assert ci(gitlab).findings == []


def test_the_label_passes_the_change_and_the_report_says_so(platform, history, ci):
    history.commit({"db.py": python(ABUSE)})
    assert ci(platform).code == 1
    platform.labels = ["Tactful-OK"]
    result = ci(platform)
    assert (result.code, result.findings, result.json["overruled"][0]["by"]) == (0, [], "label")
    assert "by the label" in platform.report
    assert platform.line_comments[0].resolved


@pytest.mark.parametrize(
    ("who", "words", "code"),
    [
        ("maintainer", "/tactful dismiss {}", 0),
        ("maintainer", "A quote from a film.\r\n/Tactful dismiss {} thanks", 0),
        ("maintainer", "> /tactful dismiss {}", 1),
        ("maintainer", "/tactful dismiss 000000000000", 1),
        ("reporter", "/tactful dismiss {}", 1),
        ("maintain", "/tactful dismiss {}", 1),
        ("author", "/tactful dismiss {}", 1),
    ],
)
def test_only_a_writer_can_dismiss(platform, history, ci, who, words, code):
    history.commit({"db.py": python(ABUSE)})
    platform.say(who, words.format(ci(platform).findings[0]["fingerprint"]))
    assert ci(platform).code == code
    assert ("dismissed by a maintainer" in platform.report) == (code == 0)


def test_a_dismissal_that_cannot_be_verified_is_logged_and_not_counted(platform, history, ci):
    def refuse(call):
        if call.path.endswith(("/permission", "/members/all")):
            raise Refusal(403, "Forbidden")

    history.commit({"db.py": python(ABUSE)})
    platform.say("maintainer", f"/tactful dismiss {ci(platform).findings[0]['fingerprint']}")
    platform.before = refuse
    result = ci(platform)
    assert (result.code, "by maintainer is not counted" in result.err) == (1, True)


def test_a_reply_to_a_line_comment_needs_no_fingerprint(platform, history, ci):
    history.commit({"a.py": python(ABUSE), "b.py": python(SWEARING)})
    ci(platform)
    platform.reply(platform.line_comments[0], "maintainer", "/tactful dismiss")
    assert ci(platform).places == [("b.py", 3)]


def test_an_added_directive_is_counted_in_the_report(platform, history, ci):
    history.commit({"db.py": python(f"{ABUSE}  tactful: ignore")})
    assert ci(platform).code == 0
    assert "1 `tactful: ignore` directive was added" in platform.report


def test_dependabot_is_not_judged_but_a_person_on_its_branch_is(platform, history, ci):
    platform.author, platform.description = "dependabot[bot]", f"Release notes: {SWEARING}"
    history.commit({"db.py": python(SWEARING)}, SWEARING, author="dependabot[bot]")
    assert ci(platform).findings == []
    history.commit({"db.py": python(ABUSE)})
    assert ci(platform).places == [("db.py", 3)]


@pytest.fixture
def feedback(platform, tactful, monkeypatch, tmp_path):
    def run():
        for name, value in platform.environment(tmp_path).items():
            monkeypatch.setenv(name, value)
        result = tactful("feedback", f"--{type(platform).__name__.lower()}", "acme/pool")
        assert result.code == 0, result.err
        return {row["text"]: row["toxic"] for row in map(json.loads, result.out.splitlines())}

    return run


def test_feedback_exports_dismissed_and_fixed_findings(platform, history, ci, feedback):
    history.commit(
        {"a.py": python(ABUSE), "b.py": python(SWEARING), "c.py": python(f"{SWEARING} too")}
    )
    platform.say("maintainer", f"/tactful dismiss {ci(platform).findings[0]['fingerprint']}")
    history.commit({"b.py": python(POLITE)})
    ci(platform)
    planted = ledger.encode([ledger.Entry("0" * 12, "fixed", None, "comment", "insult", 3, CLEAN)])
    platform.say("stranger", f"{REPORT_MARK}\n{planted}")
    assert feedback() == {ABUSE: False, SWEARING: True}


@pytest.mark.parametrize(
    "way", ["directive", "allow: [fucking]", "exclude: [a.py]", "kinds: {comment: off}"]
)
def test_a_silenced_finding_is_not_called_fixed(platform, history, ci, feedback, way):
    history.commit({"a.py": python(SWEARING)})
    ci(platform)
    if way == "directive":
        history.commit({"a.py": python(f"{SWEARING} tactful: ignore")})
    else:
        history.on_main({".tactful.yml": way})
    assert ci(platform).findings == []
    assert "fixed" not in platform.report
    assert feedback() == {}


def test_a_finding_in_a_renamed_file_is_not_called_fixed(platform, history, ci):
    history.commit({"a.py": python(SWEARING)})
    ci(platform)
    history.commit({"a.py": None, "b.py": python(SWEARING)})
    ci(platform)
    assert "fixed" not in platform.report
