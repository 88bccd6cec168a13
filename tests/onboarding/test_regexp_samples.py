import pytest

from appsetctl.onboarding.regexp_samples import matching_sample


@pytest.mark.parametrize(
    ("patterns", "sample"),
    [
        ([".*"], "demo"),
        (["^feature/"], "feature/demo"),
        (["-argocd$"], "demo-argocd"),
        ([r"^release-\d+\.\d{2}$"], "release-1.11"),
        (["^(?:fix|feat)/.*$"], "fix/demo"),
        (["^[^a-z]+$"], "1"),
        (["^日本$"], "日本"),
        (["^web", "api$"], "web-api"),
        (["^a$", "^b$"], None),
        (["(?=a)"], None),
    ],
)
def test_sample(patterns, sample):
    assert matching_sample(patterns, "demo") == sample
