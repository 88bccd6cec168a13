import subprocess
import sys

import pytest

from tests.support.github import BOT, TOKEN
from tests.support.pipelines import ROOT, environment

MARKER = "<!-- appsetctl: plan -->\n"
PERSON = {"login": "contributor", "type": "User"}


@pytest.fixture
def comment(api, tmp_path):
    def post(report, comment_id="plan"):
        (tmp_path / "plan.md").write_text(report, encoding="utf-8")
        variables = environment(**api.variables, TOKEN=TOKEN, PULL_REQUEST="7", COMMENT_ID=comment_id)
        script = ROOT / "integrations" / "github" / "comment.py"
        subprocess.run([sys.executable, script, tmp_path / "plan.md"], env=variables, check=True)
        return [each["body"] for each in api.comments]

    return post


def test_the_comment_is_found_on_a_later_page(api, comment):
    for _ in range(130):
        api.add("Looks good", PERSON)
    api.add(MARKER + "old", BOT)
    assert comment("🛑 new")[129:] == ["Looks good", MARKER + "🛑 new"]


def test_a_pasted_marker_is_not_taken_for_the_comment(api, comment):
    api.add(MARKER + "pasted", PERSON)
    assert comment("new") == [MARKER + "pasted", MARKER + "new"]


def test_a_personal_token_updates_its_own_comment(api, comment):
    api.user = {"login": "release", "type": "User"}
    api.add(MARKER + "pasted", PERSON)
    comment("old")
    assert comment("new") == [MARKER + "pasted", MARKER + "new"]


def test_each_id_has_its_own_comment(comment):
    comment("one")
    assert comment("two", "staging") == [MARKER + "one", "<!-- appsetctl: staging -->\ntwo"]
