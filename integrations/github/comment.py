"""Keeps one comment on a pull request up to date. Failing to, as on a fork, never fails the job."""

import json
import os
import sys
from collections.abc import Iterator
from http.client import HTTPException
from itertools import count
from pathlib import Path
from typing import Any
from urllib.error import HTTPError
from urllib.parse import quote
from urllib.request import Request, urlopen

PAGE_SIZE = 100
TIMEOUT_SECONDS = 30


def call(method: str, path: str, body: dict[str, str] | None = None) -> Any:
    request = Request(os.environ["GITHUB_API_URL"] + path, json.dumps(body).encode() if body else None)
    request.method = method
    request.add_header("Accept", "application/vnd.github+json")
    request.add_header("Content-Type", "application/json")
    request.add_unredirected_header("Authorization", f"Bearer {os.environ['TOKEN']}")
    with urlopen(request, timeout=TIMEOUT_SECONDS) as response:
        return json.load(response)


def own_login() -> str | None:
    """None for the workflow's token or an app's: they have no user, and comment as a bot."""
    try:
        return str(call("GET", "/user")["login"])
    except HTTPError:
        return None


def own_comments(thread: str) -> Iterator[dict[str, Any]]:
    """Anyone can paste the marker into a comment, which they could then rewrite. So the author counts too."""
    login = own_login()
    for page in count(1):
        comments = call("GET", f"{thread}?per_page={PAGE_SIZE}&page={page}")
        for comment in comments:
            author = comment["user"] or {}
            if author.get("login") == login if login else author.get("type") == "Bot":
                yield comment
        if len(comments) < PAGE_SIZE:
            return


def publish(report: str) -> None:
    issues = f"/repos/{os.environ['GITHUB_REPOSITORY']}/issues"
    thread = f"{issues}/{os.environ['PULL_REQUEST']}/comments"
    marker = f"<!-- appsetctl: {quote(os.environ['COMMENT_ID'])} -->\n"
    earlier = next((comment for comment in own_comments(thread) if comment["body"].startswith(marker)), None)
    if earlier:
        call("PATCH", f"{issues}/comments/{earlier['id']}", {"body": marker + report})
    else:
        call("POST", thread, {"body": marker + report})


def main() -> None:
    report = Path(sys.argv[1]).read_text(encoding="utf-8")
    try:
        publish(report)
    except (OSError, HTTPException, ValueError) as error:
        reason = f"HTTP {error.code}" if isinstance(error, HTTPError) else type(error).__name__
        print(
            f"::notice title=appsetctl::Could not comment ({reason}); the plan is in the job summary. "
            "A comment needs 'pull-requests: write', which a fork never gets."
        )


if __name__ == "__main__":
    main()
