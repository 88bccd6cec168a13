import pytest

from appsetctl.gotemplate.inspect import UNSTABLE_FUNCTIONS, field_paths, function_names


@pytest.mark.parametrize(
    ("source", "paths"),
    [
        ("{{ .metadata.labels.env }}-{{ .name | upper }}-{{ .name }}", "metadata/labels/env name"),
        ('{{ index .metadata.labels "a.b" }} {{ "c" | get .values }}', "metadata/labels/a.b values/c"),
        ('{{ dig "slack" "channel" "none" . }} {{ .helm | dig "tag" "" }}', "slack/channel helm/tag"),
        ("{{ index .labels .key }} {{ index .path.segments 1 }}", "labels key path/segments"),
        ("{{ with .helm }}{{ .tag }}{{ $.name }}{{ else }}{{ .other }}{{ end }}", "helm/tag name other"),
        ("{{ with .helm | fromYaml }}{{ .tag }}{{ end }}", "helm"),
        ("{{ range $item := .items }}{{ .a }}{{ $item.b }}{{ $.c }}{{ end }}", "items c"),
        ("{{ $m := .a }}{{ if .b }}{{ $m := .c }}{{ $m.d }}{{ end }}{{ $m.e }}", "b c/d a/e"),
        ('{{ define "t" }}{{ .a }}{{ end }}{{ template "t" . }}', "a"),
        ('{{ define "t" }}{{ .a }}{{ end }}{{ template "t" .b }}', "b"),
        ("{{ toJson . }}", ""),
        ("{{ .name", ""),
    ],
)
def test_field_paths(source, paths):
    assert field_paths(source) == [tuple(path.split("/")) for path in paths.split()]


def test_function_names_come_from_every_branch_and_definition():
    source = '{{ define "t" }}{{ now.Year }}{{ end }}{{ if not .a }}{{ else }}{{ (uuidv4) | upper }}{{ end }}'
    assert function_names(source) == {"now", "not", "uuidv4", "upper"}
    assert function_names(source) & UNSTABLE_FUNCTIONS == {"now", "uuidv4"}
