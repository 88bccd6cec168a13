import pytest

from tests.support.gitops import appset, directories, elements

SHOP = appset("shop", elements("cart", "payments"))


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        (["paymnets"], "Did you mean payments?"),
        (["SHOP"], "Did you mean shop?"),
        (["other/cart"], "The sets are shop"),
        (["zzz", "--why-not", "apps/a b"], "appsetctl explain shop --why-not 'apps/a b'"),
    ],
)
def test_unknown_name(explain, arguments, advice):
    result = explain(SHOP)(*arguments)
    assert (result.exit_code, result.stdout) == (2, "")
    assert advice in result.stderr


def test_unknown_name_may_belong_to_a_set_that_lacks_data(explain):
    remote = appset("remote", directories(url="https://git.example.com/other.git"))
    run = explain([SHOP, remote])
    assert "lacks data: explain remote" in run("zzz").stderr
    assert (run("cart").exit_code, run("cart").stderr) == (0, "")


def test_namespace_tells_namesakes_apart(explain):
    run = explain([SHOP, appset("shop", elements("cart"), metadata={"namespace": "team"})])
    everywhere, in_one = (run(name, "-o", "json").json["applications"] for name in ("cart", "team/cart"))
    assert (len(everywhere), [each["applicationSet"]["namespace"] for each in in_one]) == (2, ["team"])


def test_set_and_application_of_one_name(explain):
    answer = explain(appset("cart", elements("cart")))("cart", "-o", "json").json
    assert (len(answer["applicationSets"]), len(answer["applications"])) == (1, 1)


def test_another_file_that_cannot_be_read_is_only_a_warning(explain):
    run = explain(SHOP, {"broken.yaml": "apiVersion: argoproj.io/v1alpha1\nkind: ApplicationSet\nspec: [\n"})
    assert (run("cart", ".").exit_code, "warning[" in run("cart", ".").stderr) == (0, True)
    assert "could not be read or was not built: broken.yaml" in run("zzz", ".").stderr
