"""Every recorded answer of Argo CD's, with no skip list."""

import pytest

from tests.conformance.casefile import find_cases
from tests.conformance.comparison import differences


@pytest.mark.parametrize("case", find_cases(), ids=lambda case: case.name)
def test_agrees_with_argocd(case, tmp_path):
    wrong = differences(case, tmp_path)
    assert not wrong, "\n".join([case.description.strip(), *wrong])
