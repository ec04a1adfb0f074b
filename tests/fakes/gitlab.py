"""A GitLab that enforces its limits, served under a sub-path."""

import re

from graphql import build_schema

from tests.fakes.server import TOKEN, Platform, Refusal, route

PROJECT = "/v4/projects/(?:42|acme%2Fpool)"
MERGE = f"{PROJECT}/merge_requests/7"
SCHEMA = build_schema("""
scalar BigInt
type Blob { path: String!, oid: String!, rawSize: BigInt, rawTextBlob: String }
type Blobs { nodes: [Blob] }
type Repository { blobs(ref: String, paths: [String!]!, first: Int): Blobs }
type Project { repository: Repository }
type Query { project(fullPath: ID!): Project }
""")


class GitLab(Platform):
    prefix = "/gitlab/api"
    file_limit = 1000
    unready_answers = 0
    head_pipeline = None
    user = "project_42_bot"

    def __init__(self, history, tls=None):
        super().__init__(history, tls)
        self.writers.add(self.user)
        self.statuses = []

    @property
    def state(self):
        return self.statuses[-1]["state"]

    def environment(self, folder):
        return {
            "GITLAB_CI": "true",
            "CI_SERVER_URL": f"{self.url}/gitlab",
            "CI_API_V4_URL": f"{self.url}/gitlab/api/v4",
            "CI_PROJECT_ID": "42",
            "CI_PROJECT_URL": f"{self.url}/gitlab/acme/pool",
            "CI_DEFAULT_BRANCH": "main",
            "CI_COMMIT_SHA": self.head,
            "CI_MERGE_REQUEST_IID": "7",
            "CI_MERGE_REQUEST_PROJECT_ID": "42",
            "CI_MERGE_REQUEST_DIFF_BASE_SHA": self.diff_refs["base_sha"],
            "CI_MERGE_REQUEST_TITLE": self.title,
            "CI_MERGE_REQUEST_DESCRIPTION": self.description,
            "CI_MERGE_REQUEST_LABELS": ",".join(self.labels),
            "TACTFUL_TOKEN": TOKEN,
        }

    @property
    def diff_refs(self):
        base = self.history.text("merge-base", "main", "change")
        return {"base_sha": base, "start_sha": base, "head_sha": self.head}

    @route("GET", "/v4/user")
    def get_user(self, call):
        return {"username": self.user}

    @route("GET", PROJECT)
    def get_project(self, call):
        return {
            "default_branch": "main",
            "path_with_namespace": "acme/pool",
            "web_url": f"{self.url}/gitlab/acme/pool",
        }

    @route("GET", f"{PROJECT}/repository/branches/main")
    def get_branch(self, call):
        return {"commit": {"id": self.history.sha("main")}}

    @route("GET", f"{PROJECT}/repository/files/([^/]+)/raw")
    def get_file(self, call, path):
        (found,) = self.history.blobs([f"{call.query['ref']}:{path}"])
        if found is None or path in self.unserved:
            raise Refusal(404, "404 File Not Found")
        return found[1]

    @route("GET", f"{PROJECT}/members/all")
    def list_members(self, call):
        levels = {"reporter": 20} | dict.fromkeys(self.writers, 30)
        return [
            {"username": name, "access_level": level}
            for name, level in levels.items()
            if call.query["query"] in name
        ]

    @route("GET", f"{PROJECT}/merge_requests")
    def list_merges(self, call):
        return [{"iid": 7}]

    @route("GET", MERGE)
    def get_merge(self, call):
        self.unready_answers -= 1
        ready, count = self.unready_answers < 0, len(self.deltas)
        return {
            "title": self.title,
            "description": self.description or None,
            "author": {"username": self.author},
            "labels": self.labels,
            "web_url": f"{self.url}/gitlab/acme/pool/-/merge_requests/7",
            "sha": self.head,
            "source_branch": "change",
            "source_project_id": 42,
            "head_pipeline": self.head_pipeline,
            "diff_refs": self.diff_refs if ready else None,
            "changes_count": (f"{self.file_limit}+" if count > self.file_limit else str(count))
            if ready and count
            else None,
        }

    @route("GET", f"{MERGE}/commits")
    def list_commits(self, call):
        commits = [
            {
                "id": sha,
                "message": message,
                "author_name": name,
                "author_email": f"{name}@example.com",
                "web_url": f"{self.url}/gitlab/acme/pool/-/commit/{sha}",
            }
            for sha, name, message in reversed(self.history.commits("main", "change"))
        ]
        return self.page(call, commits, 20)

    @route("GET", f"{MERGE}/diffs")
    def list_diffs(self, call):
        return [
            {
                "old_path": delta.old_path,
                "new_path": delta.path,
                "b_mode": delta.mode,
                "new_file": delta.status == "A",
                "deleted_file": delta.status == "D",
                "diff": "" if delta.path in self.without_patch else delta.patch or "",
            }
            for delta in self.page(call, self.deltas[: self.file_limit], 20)
        ]

    @route("GET", f"{MERGE}/notes")
    def list_notes(self, call):
        return self.page(call, [self._note(note) for note in self.notes], 20)

    @route("GET", f"{MERGE}/discussions")
    def list_discussions(self, call):
        threads = {}
        for note in self.notes:
            threads.setdefault(note.thread, []).append(self._note(note))
        return self.page(
            call, [{"id": f"d{thread}", "notes": notes} for thread, notes in threads.items()], 20
        )

    @route("POST", f"{MERGE}/notes")
    def create_note(self, call):
        call.status = 201
        return self._note(self.say(self.user, self._body(call.body)))

    @route("PUT", rf"{MERGE}/notes/(\d+)")
    def update_note(self, call, number):
        note = self.own_note(number)
        note.body = self._body(call.body)
        return self._note(note)

    @route("DELETE", rf"{MERGE}/notes/(\d+)")
    def delete_note(self, call, number):
        self.notes.remove(self.own_note(number))
        call.status = 204

    @route("POST", f"{MERGE}/discussions")
    def create_discussion(self, call):
        body, position = self._body(call.body), call.body["position"]
        path, line = position["new_path"], position["new_line"]
        assert position["position_type"] == "text"
        added = any(
            hunk.get(line)
            for delta in self.deltas
            if (delta.path, delta.old_path) == (path, position["old_path"])
            and path not in self.refused_paths
            for hunk in delta.hunks()
        )
        if not added or not self.diff_refs.items() <= position.items():
            raise Refusal(400, '400 Bad request - Note {:line_code=>["can\'t be blank"]}')
        call.status = 201
        return {
            "id": f"d{self.say(self.user, body, place='line', path=path, lines=(line, line)).id}"
        }

    @route("PUT", rf"{MERGE}/discussions/d(\d+)")
    def resolve_discussion(self, call, number):
        self.own_note(number).resolved = call.body["resolved"]
        return {"id": f"d{number}"}

    @route("POST", rf"{PROJECT}/statuses/(\w+)")
    def create_status(self, call, sha):
        self.require_write()
        assert sha == self.head
        self.statuses.append(call.body)
        call.status = 201
        return {"id": len(self.statuses)}

    @route("POST", "/graphql")
    def post_graphql(self, call):
        def blobs(_, ref, paths, first):
            assert first <= 100
            found = zip(paths, self.history.blobs([f"{ref}:{path}" for path in paths]), strict=True)
            nodes = [
                {
                    "path": path,
                    "oid": blob[0],
                    "rawSize": str(len(blob[1])),
                    "rawTextBlob": blob[1].decode(errors="replace"),
                }
                for path, blob in found
                if blob and path not in self.unserved
            ]
            return {"nodes": nodes[:first]}

        return self.execute(SCHEMA, {"project": {"repository": {"blobs": blobs}}}, call)

    def _note(self, note):
        return {
            "id": note.id,
            "body": note.body,
            "author": note.author and {"username": note.author},
            "type": "DiffNote" if note.place == "line" else None,
            "system": note.place == "system",
            "internal": note.internal,
        }

    def _body(self, posted):
        self.require_write()
        body = posted["body"].replace("\r", "").strip()
        assert not re.search(r"(?m)^/\w", body), "a line would run as a quick action"
        assert 0 < len(body) <= 1_000_000
        return body
