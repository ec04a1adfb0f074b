"""A GitHub that enforces its limits. tests/delivery checks it against GitHub's own schemas."""

import base64
import json

import jwt
from cryptography.hazmat.primitives.asymmetric import rsa
from graphql import build_schema

from tests.fakes.server import TOKEN, Platform, Refusal, route

APP_KEY = rsa.generate_private_key(65537, 2048)
REPO = "/repos/acme/pool"
STATUSES = {"A": "added", "D": "removed", "M": "modified", "R": "renamed", "T": "changed"}
SCHEMA = build_schema("""
scalar BigInt
interface GitObject { oid: String! }
type Blob implements GitObject { oid: String!, byteSize: Int!, text: String }
type PageInfo { hasNextPage: Boolean!, endCursor: String }
type Comment { fullDatabaseId: BigInt }
type Comments { nodes: [Comment] }
type Thread { id: ID!, isResolved: Boolean!, comments(first: Int): Comments! }
type Threads { pageInfo: PageInfo!, nodes: [Thread] }
type PullRequest { reviewThreads(first: Int, after: String): Threads! }
type Repository { object(expression: String): GitObject, pullRequest(number: Int!): PullRequest }
type User { login: String! }
type Query { repository(owner: String!, name: String!): Repository, viewer: User! }
input ResolveInput { threadId: ID! }
type Resolved { thread: Thread }
type Mutation { resolveReviewThread(input: ResolveInput!): Resolved }
""")


class GitHub(Platform):
    """Serves under /api/v3, as GitHub Enterprise Server does."""

    prefix = "/api"
    file_limit = 3000
    tree_is_truncated = False
    may_resolve = True
    user = "github-actions[bot]"

    def __init__(self, history, tls=None):
        super().__init__(history, tls)
        self.checks, self.statuses, self.reviews = [], [], []
        self.event_name, self.event = "pull_request", {"pull_request": {"number": 7}}

    def environment(self, folder):
        event = self.event | {"repository": {"default_branch": "main"}}
        (folder / "event.json").write_text(json.dumps(event))
        return {
            "GITHUB_ACTIONS": "true",
            "GITHUB_API_URL": f"{self.url}/api/v3",
            "GITHUB_SERVER_URL": self.url,
            "GITHUB_REPOSITORY": "acme/pool",
            "GITHUB_EVENT_NAME": self.event_name,
            "GITHUB_EVENT_PATH": str(folder / "event.json"),
            "GITHUB_OUTPUT": str(folder / "outputs"),
            "GITHUB_STEP_SUMMARY": str(folder / "summary.md"),
            "INPUT_GITHUB_TOKEN": TOKEN,
        }

    @property
    def conclusion(self):
        """What GitHub shows for the head commit: its newest check run."""
        return [run for run in self.checks if run["head_sha"] == self.head][-1]["conclusion"]

    @property
    def state(self):
        return self.checks[-1].get("conclusion", self.checks[-1]["status"])

    def answer(self, call, authorization):
        if call.path == "/api/v3/app/installations/5/access_tokens":
            token = authorization.removeprefix("Bearer ")
            jwt.decode(token, APP_KEY.public_key(), ["RS256"], issuer="12")
            assert call.body == {"repositories": ["pool"]}
            call.status = 201
            return {"token": TOKEN}
        return super().answer(call, authorization)

    @route("GET", "/v3/user")
    def get_user(self, call):
        if self.user.endswith("[bot]"):
            raise Refusal(403, "Resource not accessible by integration")
        return {"login": self.user}

    @route("GET", f"/v3{REPO}/branches/main")
    def get_branch(self, call):
        return {"name": "main", "commit": {"sha": self.history.sha("main")}}

    @route("GET", f"/v3{REPO}/pulls")
    def list_pulls(self, call):
        return [{"number": 7, "head": {"sha": self.head, "repo": {"full_name": "fork/pool"}}}]

    @route("GET", f"/v3{REPO}/pulls/7")
    def get_pull(self, call):
        return {
            "title": self.title,
            "body": self.description or None,
            "user": {"login": self.author},
            "labels": [{"name": name} for name in self.labels],
            "html_url": f"{self.url}/acme/pool/pull/7",
            "head": {"sha": self.head},
            "base": {"sha": self.history.sha("main")},
            "commits": len(self.history.commits("main", "change")),
            "changed_files": len(self.deltas),
        }

    @route("GET", f"/v3{REPO}/pulls/7/files")
    def list_files(self, call):
        return [self._file(delta) for delta in self.page(call, self.deltas[: self.file_limit], 30)]

    @route("GET", f"/v3{REPO}/pulls/7/commits")
    def list_commits(self, call):
        return self.page(call, self._commits("main", "change")[:250], 30)

    @route("GET", rf"/v3{REPO}/compare/(.+)\.\.\.(.+)")
    def compare(self, call, base, head):
        commits = self._commits(base, head)
        return {
            "merge_base_commit": {"sha": self.history.text("merge-base", base, head)},
            "total_commits": len(commits),
            "commits": self.page(call, commits, 100) if call.query else commits[-250:],
            "files": [self._file(delta) for delta in self.history.deltas(base, head)[:300]],
        }

    @route("GET", rf"/v3{REPO}/git/trees/(\w+)")
    def get_tree(self, call, sha):
        rows = (
            row.split(None, 3)
            for row in self.history.text("ls-tree", "-rz", sha).split("\0")
            if row
        )
        tree = [dict(zip(("mode", "type", "sha", "path"), row, strict=True)) for row in rows]
        return {"truncated": self.tree_is_truncated, "tree": tree}

    @route("GET", rf"/v3{REPO}/git/blobs/(\w+)")
    def get_blob(self, call, sha):
        return {"encoding": "base64", "content": base64.encodebytes(self._blob(sha)[1]).decode()}

    @route("GET", f"/v3{REPO}/contents/(.+)")
    def get_contents(self, call, path):
        sha, data = self._blob(f"{call.query['ref']}:{path}")
        if len(data) > 1_000_000:
            return {"sha": sha, "encoding": "none", "content": ""}
        return {"sha": sha, "encoding": "base64", "content": base64.encodebytes(data).decode()}

    @route("GET", f"/v3{REPO}/collaborators/(.+)/permission")
    def get_permission(self, call, login):
        return {"permission": "write" if login in self.writers else "read"}

    @route("GET", f"/v3{REPO}/(issues/7/comments|pulls/7/comments|pulls/7/reviews)")
    def list_comments(self, call, which):
        place = {"issues/7/comments": "conversation", "pulls/7/comments": "line"}.get(
            which, "review"
        )
        return self.page(
            call, [self._comment(note) for note in self.notes if note.place == place], 30
        )

    @route("POST", f"/v3{REPO}/issues/7/comments")
    def create_comment(self, call):
        call.status = 201
        return self._comment(self.say(self.user, self._body(call.body)))

    @route("PATCH", rf"/v3{REPO}/(issues|pulls)/comments/(\d+)")
    def update_comment(self, call, kind, number):
        note = self.own_note(number)
        assert (kind == "pulls") == (note.place == "line")
        note.body = self._body(call.body)
        return self._comment(note)

    @route("DELETE", rf"/v3{REPO}/(?:issues|pulls)/comments/(\d+)")
    def delete_comment(self, call, number):
        self.notes.remove(self.own_note(number))
        call.status = 204

    @route("POST", f"/v3{REPO}/pulls/7/reviews")
    def create_review(self, call):
        assert call.body["event"] == "COMMENT"
        comments = [
            (self._body(comment), self._anchor(comment)) for comment in call.body["comments"]
        ]
        self.reviews.append(call.body)
        for body, anchor in comments:
            self.say(self.user, body, place="line", **anchor)
        return self._comment(self.say(self.user, self._body(call.body), place="review"))

    @route("POST", f"/v3{REPO}/pulls/7/comments")
    def create_line_comment(self, call):
        call.status = 201
        return self._comment(
            self.say(self.user, self._body(call.body), place="line", **self._anchor(call.body))
        )

    @route("POST", f"/v3{REPO}/check-runs")
    def create_check(self, call):
        self.require_write()
        if not self.user.endswith("[bot]"):
            raise Refusal(403, "You must authenticate via a GitHub App.")
        assert len(call.body["output"]["summary"].encode()) <= 65_535
        self.checks.append(call.body)
        call.status = 201
        return {"id": len(self.checks)}

    @route("POST", rf"/v3{REPO}/statuses/(\w+)")
    def create_status(self, call, sha):
        self.require_write()
        assert len(call.body["description"]) <= 140
        self.statuses.append(call.body | {"sha": sha})
        call.status = 201
        return {"id": len(self.statuses)}

    @route("POST", "/graphql")
    def post_graphql(self, call):
        names = [value for key, value in call.body["variables"].items() if key[0] == "b"]
        blobs = dict(zip(names, self.history.blobs(names), strict=True))

        def blob(_, expression):
            if blobs[expression] is None or expression in self._withheld():
                return None
            oid, data = blobs[expression]
            text = None if b"\0" in data else data[:512_000].decode(errors="replace")
            return {"__typename": "Blob", "oid": oid, "byteSize": len(data), "text": text}

        def resolve(_, input):
            if self.read_only or not self.may_resolve:
                raise PermissionError("Resource not accessible by integration")
            self.own_note(input["threadId"].removeprefix("T")).resolved = True
            return {"thread": {"id": input["threadId"]}}

        threads = [
            {
                "id": f"T{note.id}",
                "isResolved": note.resolved,
                "comments": {"nodes": [{"fullDatabaseId": str(note.id)}]},
            }
            for note in self.notes
            if note.place == "line" and note.thread == note.id
        ]
        pull = {"reviewThreads": {"pageInfo": {"hasNextPage": False}, "nodes": threads}}
        root = {
            "repository": {"object": blob, "pullRequest": pull},
            "viewer": {"login": self.user},
            "resolveReviewThread": resolve,
        }
        return self.execute(SCHEMA, root, call)

    def _withheld(self):
        return (
            [delta.blob for delta in self.deltas if delta.path in self.unserved]
            if self.unserved
            else []
        )

    def _blob(self, name):
        (found,) = self.history.blobs([name])
        if found is None or found[0] in self._withheld():
            raise Refusal(404, "Not Found")
        return found

    def _file(self, delta):
        file = {"filename": delta.path, "status": STATUSES[delta.status], "sha": delta.blob}
        if delta.status == "R":
            file["previous_filename"] = delta.old_path
        if delta.patch and delta.path not in self.without_patch:
            file["patch"] = delta.patch.removesuffix("\n")
        return file

    def _commits(self, base, head):
        return [
            {
                "sha": sha,
                "html_url": f"{self.url}/acme/pool/commit/{sha}",
                "author": None,
                "commit": {
                    "message": message.strip(),
                    "author": {"name": name, "email": f"{name}@example.com"},
                },
            }
            for sha, name, message in self.history.commits(base, head)
        ]

    def _comment(self, note):
        comment = {
            "id": note.id,
            "body": note.body,
            "user": note.author
            and {"login": note.author, "type": "Bot" if "[bot]" in note.author else "User"},
            "author_association": "MEMBER" if note.author in self.writers else "NONE",
            "html_url": f"{self.url}/acme/pool/pull/7#comment-{note.id}",
        }
        if note.place == "review":
            comment["state"] = "PENDING" if note.internal else "COMMENTED"
        if note.thread != note.id:
            comment["in_reply_to_id"] = note.thread
        return comment

    def _body(self, posted):
        self.require_write()
        assert 0 < len(posted["body"]) <= 65_536
        return posted["body"]

    def _anchor(self, comment):
        path, last = comment["path"], comment["line"]
        first = comment.get("start_line", last)
        shown = path not in self.without_patch | self.refused_paths
        hunks = [
            hunk for delta in self.deltas if delta.path == path and shown for hunk in delta.hunks()
        ]
        if comment.get("start_line") == last or not any(
            first in hunk and last in hunk for hunk in hunks
        ):
            raise Refusal(422, "Line could not be resolved")
        return {"path": path, "lines": (first, last)}
