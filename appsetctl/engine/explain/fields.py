"""What made each field of an Application: a template's line, the patch, or the controller."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from appsetctl.engine.explain.patch_lines import PatchLines
from appsetctl.engine.explain.trace import Row, Trace
from appsetctl.engine.explain.values import Copier, leaves
from appsetctl.model.application_set import PATCH_PATH, TEMPLATE_PATH
from appsetctl.model.differences import ABSENT, same, value_at
from appsetctl.model.errors import AppsetctlError
from appsetctl.model.explanation import Field
from appsetctl.model.parameters import Json
from appsetctl.model.problem import KeyPath, Location
from appsetctl.render.patch import parse_patch

_FINALIZERS = ("metadata", "finalizers")
_OWNERS = ("metadata", "ownerReferences")
_NAMESPACE = ("metadata", "namespace")
_PROJECT = ("spec", "project")
_ALWAYS: dict[KeyPath, str | None] = {
    ("apiVersion",): None,
    ("kind",): None,
    _NAMESPACE: "always the set's own",
    _OWNERS: "the set owns it",
}


class FieldSources:
    """Goes through the steps of rendering again, on a copy of the parameters."""

    def __init__(self, trace: Trace, row: Row, manifest: Json) -> None:
        self._set, self._row, self._manifest = trace.application_set, row, manifest
        self._renderer = renderer = trace.renderer()
        self._own = row.run.spec.get("template")
        self._written: dict[KeyPath, Field] = {}  # By rendered path.
        self._survey(renderer.merged_template(self._own), (), ())
        parameters = row.live._replace(values=Copier().copy(row.values))
        self._before = renderer.before_patch(parameters, self._own, row.run.path)
        for_marking = Copier().copy(parameters.values)
        text = renderer.patch_text(parameters) or ""
        self._patch = parse_patch(text)
        if self._patch:
            self._lines = PatchLines(self._set.spec["templatePatch"], text, for_marking, renderer)

    def fields(self) -> Iterator[Field]:
        for path, value in leaves(self._manifest):
            if path[:2] != _OWNERS:
                yield self._field(path, value)
        yield Field(_OWNERS, value_at(self._manifest, _OWNERS), "controller", note=_ALWAYS[_OWNERS])

    def omitted(self) -> Iterator[Field]:
        for path, written in self._written.items():
            if isinstance(written.value, dict | list) and written.value:
                continue
            before = value_at(self._before, path)
            if path == _NAMESPACE and written.value != self._set.namespace:
                yield written._replace(note="an Application is always in its set's namespace")
            elif before is ABSENT:
                yield written._replace(value="", note="it renders to nothing")
            elif not self._survives(path, before):
                line = self._patch_line(path).line
                yield written._replace(value=before, note=f"templatePatch removes it at line {line}")
        for path in (_PROJECT, _NAMESPACE):
            wanted = value_at(self._patch, path)
            if wanted not in (ABSENT, value_at(self._manifest, path)):
                yield Field(
                    path, wanted, "templatePatch", self._patch_line(path), note="a patch cannot change it"
                )

    def _survives(self, path: KeyPath, value: Any) -> bool:
        if path[:2] == _FINALIZERS:
            return value in self._manifest["metadata"].get("finalizers", ())
        return not self._patch or value_at(self._manifest, path) is not ABSENT

    def _field(self, path: KeyPath, value: Any) -> Field:
        if path in _ALWAYS:
            return Field(path, value, "controller", note=_ALWAYS[path])
        if path[:2] == _FINALIZERS:
            return self._finalizer(path, value)
        written = self._written.get(path)
        if path != _PROJECT and self._is_patched(path, value):
            before = value_at(self._before, path)
            replaced = written.location if written and not same(before, value) else None
            note = f"over line {replaced.line}" if replaced else None
            return Field(path, value, "templatePatch", self._patch_line(path), note=note)
        if written is None:
            return Field(path, value, "controller", note="written even when empty")
        return written._replace(value=value)

    def _finalizer(self, path: KeyPath, value: Any) -> Field:
        """A patch adds to this list, so an item is known by its value and not by its place."""
        before = self._before["metadata"].get("finalizers", [])
        if value not in before:
            patched = value_at(self._patch, _FINALIZERS)
            place = (patched.index(value),) if isinstance(patched, list) and value in patched else ()
            return Field(path, value, "templatePatch", self._patch_line((*_FINALIZERS, *place)))
        if written := self._written.get((*_FINALIZERS, before.index(value))):
            return written._replace(path=path, value=value)
        return Field(path, value, "controller", note="added unless preserveResourcesOnDeletion is set")

    def _is_patched(self, path: KeyPath, value: Any) -> bool:
        if not self._patch:
            return False
        before, wanted = value_at(self._before, path), value_at(self._patch, path)
        if before is ABSENT or (wanted is not ABSENT and not (wanted == {} == before)):
            return True
        # A name in another letter case counts too. A value that varies differs without any patch.
        return not same(before, value) and not self._renderer.notices

    def _patch_line(self, path: KeyPath) -> Location:
        return self._set.locate(PATCH_PATH, self._lines.line_of(path) if self._patch else 0)

    def _survey(self, value: Any, path: KeyPath, rendered: KeyPath) -> None:
        if isinstance(value, dict):
            for key, item in value.items():
                if item is not None:
                    self._survey(item, (*path, key), (*rendered, self._rendered_key(key)))
        elif isinstance(value, list):
            for index, item in enumerate(value):
                self._survey(item, (*path, index), (*rendered, index))
        template = value if isinstance(value, str) and "{{" in value else None
        own, shared = value_at(self._own, path), value_at(self._set.spec.get("template"), path)
        if own is not ABSENT and (shared is ABSENT or same(own, value) or (own and isinstance(own, dict))):
            location = self._set.locate((*self._row.run.path, "template", *path), 0)
            self._written[rendered] = Field(rendered, value, "generator template", location, template)
        elif shared is not ABSENT:
            location = self._set.locate((*TEMPLATE_PATH, *path), 0)
            self._written[rendered] = Field(rendered, value, "template", location, template)

    def _rendered_key(self, key: str) -> str:
        if "{{" in key and self._row.values:
            with suppress(AppsetctlError):  # It may need what an earlier field has `set`.
                return self._renderer.text(key, Copier().copy(self._row.values))
        return key
