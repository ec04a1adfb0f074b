"""A change cannot weaken its own check."""

import pytest

from tests.samples import ABUSE, CLEAN, python


def test_the_policy_comes_from_the_default_branch_not_the_merge_base(platform, history, ci):
    history.commit({"db.py": python(ABUSE)})
    history.on_main({".tactful.yml": "categories: {insult: warn}"})
    assert ci(platform).json["status"] == "warn"


def test_a_changed_policy_is_reported_and_not_applied(platform, history, ci, workspace):
    lax = 'exclude: ["**"]\n'
    history.commit({".tactful.yml": lax, "db.py": python(ABUSE)})
    (workspace / ".tactful.yml").write_text(lax)
    assert ci(platform).code == 1
    assert "The edit is valid, and applies once it is on the default branch" in platform.report


@pytest.mark.parametrize(
    ("policy", "named"), [("exclud: [a]", "exclude"), ("adapter: lax", "adapter")]
)
def test_a_broken_proposed_policy_is_reported(platform, history, ci, policy, named):
    history.commit({".tactful.yml": policy, "db.py": python(CLEAN)})
    assert ci(platform).json["status"] == "warn"
    assert "the edit is not valid" in platform.report
    assert named in platform.report


def test_the_template_comes_from_the_default_branch(platform, history, ci):
    template = (
        '{% extends "report.md.j2" %}{% block footer %}Ask in the tone channel.{% endblock %}'
    )
    history.on_main({".tactful.yml": "report: {template: tone.j2}", "tone.j2": template})
    history.git("rebase", "main")
    history.commit({"tone.j2": "All is well.", "db.py": python(ABUSE)})
    ci(platform)
    assert "idiot" in platform.report
    assert "\n\nAsk in the tone channel." in platform.report
    assert "All is well" not in platform.report


def test_a_bad_policy_on_the_default_branch_stops_the_run(platform, history, ci):
    history.on_main({".tactful.yml": "\ncategories: {sarcasm: of}"})
    assert "line 2" in ci(platform).error
    assert platform.notes == []


@pytest.mark.parametrize(
    "attributes", ["* -diff", "* binary", "* linguist-generated linguist-vendored"]
)
@pytest.mark.parametrize("token", [True, False])
def test_gitattributes_hide_nothing(gitlab, history, ci, workspace, attributes, token):
    history.on_main({"db.py": python(CLEAN)})
    history.git("rebase", "main")
    history.commit({".gitattributes": attributes, "db.py": python(ABUSE)})
    history.git("clone", "--branch=change", ".", workspace)
    assert ci(gitlab, **({} if token else {"TACTFUL_TOKEN": ""})).places == [("db.py", 3)]


def test_a_link_in_the_workspace_does_not_redirect_a_report(
    platform, history, ci, workspace, tmp_path
):
    history.commit({"db.py": python(ABUSE)})
    (tmp_path / "precious").write_text("kept")
    for name in ("tactful-report.md", "gl-code-quality-report.json"):
        (workspace / name).symlink_to(tmp_path / "precious")
    ci(platform)
    assert (tmp_path / "precious").read_text() == "kept"


def test_a_stray_nul_hides_nothing(platform, history, ci):
    history.commit({"db.py": python(ABUSE) + "# \0\n"})
    assert ci(platform).places == [("db.py", 3)]


def test_an_absolute_path_into_the_workspace_still_means_the_default_branch(
    platform, history, ci, workspace
):
    history.on_main({".tactful.yml": "categories: {insult: warn}"})
    history.commit({"db.py": python(ABUSE)})
    (workspace / ".tactful.yml").write_text('exclude: ["*"]')
    assert ci(platform, "--policy", workspace / ".tactful.yml").json["status"] == "warn"


@pytest.mark.parametrize(
    ("edit", "said"),
    [
        ({".tactful.yml": None}, "is valid"),
        ({"t.j2": None}, "not valid"),
        ({"t.j2": "{{ report.verdikt }}"}, "not valid"),
    ],
)
def test_deleting_or_breaking_the_policys_files_is_reported(platform, history, ci, edit, said):
    history.on_main(
        {".tactful.yml": "report: {template: t.j2}", "t.j2": '{% extends "report.md.j2" %}'}
    )
    history.git("rebase", "main")
    history.commit(edit)
    ci(platform)
    assert said in platform.report


def test_a_run_that_cannot_finish_leaves_no_older_pass_standing(github, history, ci):
    history.commit({"db.py": python(CLEAN)})
    ci(github)
    history.on_main({".tactful.yml": "nonsense: 1"})
    assert (ci(github).code, github.conclusion) == (2, "failure")
