"""The four values of `applicationsSync`."""

from enum import StrEnum


class Policy(StrEnum):
    SYNC = "sync"
    CREATE_UPDATE = "create-update"
    CREATE_DELETE = "create-delete"
    CREATE_ONLY = "create-only"

    @property
    def updates(self) -> bool:
        return self in (Policy.SYNC, Policy.CREATE_UPDATE)

    @property
    def deletes(self) -> bool:
        return self in (Policy.SYNC, Policy.CREATE_DELETE)
