import pytest
from jsonschema import Draft202012Validator

from appsetctl.manifests.documents import read_documents
from appsetctl.manifests.schema_files import check_document, load_schema
from appsetctl.model.errors import CannotPredict
from tests.support.admitted import manifest


@pytest.mark.parametrize("name", ["application", "applicationset"])
def test_the_schemas_are_json_schemas(name):
    assert Draft202012Validator(Draft202012Validator.META_SCHEMA).is_valid(load_schema(name))


@pytest.mark.parametrize(
    ("parts", "line", "words"),
    [
        ({"generator": "git: {repoURL: a, revison: hunter2}"}, 6, "Did you mean `revision`?"),
        ({"generator": "git: {repoURL: hunter2}"}, 6, "git.revision is missing"),
        ({"source": "path: [hunter2]"}, 12, "source.path must be a string, not a list"),
        ({"source": "path: {{ hunter2 }}"}, 12, "quotes"),
        ({"more": "syncPolicy: {applicationsSync: hunter2}"}, 14, "one of sync, "),
    ],
)
def test_a_fault_has_its_line_and_quotes_no_value(parts, line, words):
    check_document(read_documents(manifest().encode(), "f")[0], "applicationset")
    with pytest.raises(CannotPredict) as caught:
        check_document(read_documents(manifest(**parts).encode(), "f")[0], "applicationset")
    said = f"{caught.value.message} {caught.value.fix}"
    assert caught.value.location == ("f", line)
    assert words in said
    assert "hunter2" not in said
