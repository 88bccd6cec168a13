"""The many spellings of a repository's URL."""

import re

# Forges that serve SSH from another host than HTTPS.
_SSH_HOSTS = {
    "ssh.github.com": "github.com",
    "altssh.gitlab.com": "gitlab.com",
    "altssh.bitbucket.org": "bitbucket.org",
    "ssh.dev.azure.com": "dev.azure.com",
}


def canonical_url(url: str) -> str:
    """`host/path`, the same for every spelling of one repository. It is for comparing, not for fetching."""
    url = without_credentials(url.strip()).lower()
    found = re.fullmatch(r"(?s)[a-z][a-z0-9+.-]*://(?:[^/]*@)?(\[[^\]]*\]|[^/:]*)(?::\d*(?=/|$)|:)?(.*)", url)
    found = found or re.fullmatch(r"(?s)(?:[^/:]*@)?(\[[^\]]*\]|[^/:]{2,}):(.*)", url)
    host, path = found.groups() if found else ("", url.replace("\\", "/"))
    host = _SSH_HOSTS.get(host, host)
    path = path.strip("/").removesuffix(".git").rstrip("/")
    if host == "dev.azure.com":
        path = path.removeprefix("v3/").replace("/_git/", "/")
    return f"{host}/{path}"


def without_credentials(url: str) -> str:
    """The URL as it may be printed. Over SSH, a user's name without a password is no secret."""
    scheme, separator, rest = url.partition("://")
    if not separator:
        return re.sub(r"^[^/:@]*:[^@]*@(?=[^/]*:)", "", url)
    authority = rest.partition("/")[0]
    if "@" not in authority and re.search(r":(?!\d*$)", authority.rpartition("]")[2]) and "@" in rest:
        authority = rest[: rest.rindex("@") + 1]  # A password with a slash in it.
    user = authority.rpartition("@")[0]
    if "@" in authority and ("ssh" not in scheme.lower() or ":" in user):
        rest = rest[len(user) + 1 :]
    return f"{scheme}://{rest.partition('?')[0]}"
