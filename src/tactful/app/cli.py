"""The command line: its options, and how a run ends."""

import io
import os
import sys
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn, get_args

from tactful import __version__
from tactful.app import process
from tactful.core.change import Kind
from tactful.core.errors import TactfulError
from tactful.report.escaping import printable

CANNOT_RUN = 2
_READ_FILES = ("check", "scan", "fix", "ci")


def console(arguments: Sequence[str] | None = None) -> NoReturn:
    process.tune()
    process.leave(main(arguments))


def main(arguments: Sequence[str] | None = None) -> int:
    options = _parser().parse_args(arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        if options.command in _READ_FILES and not vars(options).get("commit_msg"):
            process.start_parser()
        return int(import_module(f"tactful.app.commands.{options.command}").run(options))
    except TactfulError as error:
        message = str(error)
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except Exception as error:  # Left alone, it would exit with 1, which means "fail".
        if os.environ.get("TACTFUL_DEBUG"):
            raise
        message = (
            f"Unexpected {type(error).__name__}: {error}. Please report it, with TACTFUL_DEBUG=1."
        )
    print(f"tactful: error: {printable(message)}", file=sys.stderr)
    return CANNOT_RUN


def _exit_code(text: str) -> int:
    if not (text.isdecimal() and int(text) < 256):
        raise ArgumentTypeError("must be a whole number from 0 to 255")
    return int(text)


def _positive(text: str) -> int:
    if not (text.isdecimal() and int(text)):
        raise ArgumentTypeError("must be a whole number above 0")
    return int(text)


def _parser() -> ArgumentParser:
    policy = ArgumentParser(add_help=False)
    policy.add_argument(
        "--policy", metavar="FILE", help="use this policy, not the repository's .tactful.yml"
    )
    policy.add_argument("--adapter", metavar="DIR", help="use this team adapter, not the policy's")
    models = ArgumentParser(add_help=False, parents=[policy])
    models.add_argument(
        "--endpoint", metavar="URL", help="use the models of a `tactful serve`, not local ones"
    )
    output = ArgumentParser(add_help=False)
    output.add_argument("--output", metavar="FILE", help="write here, not to standard output")
    common = ArgumentParser(add_help=False, parents=[models, output])
    common.add_argument(
        "--format", choices=["text", "json", "markdown", "sarif", "codequality"], default="text"
    )
    common.add_argument(
        "--warn-exit-code", type=_exit_code, default=0, metavar="N", help="exit with N on warn"
    )
    common.add_argument(
        "--no-rewrite", dest="rewrite", action="store_false", help="suggest no rewrites"
    )

    parser = ArgumentParser(
        prog="tactful",
        description="Check the tone of a change.",
        epilog="Exit codes: 0 pass or warn, 1 fail, 2 could not run.",
    )
    parser.add_argument("--version", action="version", version=f"tactful {__version__}")
    add = parser.add_subparsers(dest="command", required=True, metavar="COMMAND").add_parser

    check = add(
        "check", parents=[common], help="check a branch, the index, a diff or a commit message"
    )
    check.add_argument("--base", metavar="REV", help="default: the default branch")
    check.add_argument("--head", metavar="REV", help="default: the current branch and working tree")
    subject = check.add_mutually_exclusive_group()
    subject.add_argument("--staged", action="store_true", help="what is in the index")
    subject.add_argument("--diff", metavar="FILE", help="a unified diff, or - for standard input")
    subject.add_argument("--commit-msg", metavar="FILE", help="a commit message")

    scan = add("scan", parents=[common], help="check whole files and folders")
    scan.add_argument("paths", nargs="+", metavar="PATH")

    text = add("text", parents=[common], help="check one text, or many from JSON Lines")
    subject = text.add_mutually_exclusive_group(required=True)
    subject.add_argument("text", nargs="?", help="the text, or - for standard input")
    subject.add_argument(
        "--jsonl", metavar="FILE", help='{"text", "kind"} lines, or - for standard input'
    )
    text.add_argument("--kind", choices=get_args(Kind), default="comment")
    text.add_argument(
        "--explain", action="store_true", help="show what each word adds to the score"
    )

    fix = add("fix", parents=[models], help="step through findings, and apply rewrites to files")
    fix.add_argument("paths", nargs="*", metavar="PATH", help="default: what the branch changes")
    fix.add_argument("--base", metavar="REV", help="default: the default branch")
    fix.add_argument("--yes", action="store_true", help="apply every rewrite without asking")
    fix.set_defaults(rewrite=True)

    serve = add("serve", parents=[policy], help="run the HTTP service and the webhook bot")
    serve.add_argument("--host", default="127.0.0.1", help="any other needs TACTFUL_API_TOKEN")
    serve.add_argument(
        "--port", type=int, default=8080, metavar="N", help="0 takes a free one (8080)"
    )
    serve.add_argument("--adapters", metavar="FOLDER", help="adapters that a request can name")
    for name, default, meaning in [
        ("--queue", 64, "requests that may be in hand at once"),
        ("--max-body", 10, "megabytes that a body may have"),
        ("--grace", 20, "seconds to finish its work when stopped"),
    ]:
        serve.add_argument(
            name, type=_positive, default=default, metavar="N", help=f"{meaning} ({default})"
        )

    adapter = add("adapter", help="show what team adapters change")
    action = adapter.add_subparsers(dest="action", required=True, metavar="ACTION").add_parser
    inspect = action("inspect", parents=[output], help="measure adapters, alone and together")
    inspect.add_argument("folders", nargs="+", metavar="DIR")
    listing = action("list", parents=[output], help="a catalogue, from the adapters' self-checks")
    listing.add_argument("folder", metavar="FOLDER")
    for command in (inspect, listing):
        command.add_argument("--format", choices=["text", "json"], default="text")

    ci = add(
        "ci", parents=[common], help="in a GitHub or GitLab job: read, post and set the status"
    )
    ci.add_argument("--report-dir", metavar="DIR", default=".", help="where the report files go")

    init = add("init", help="write a starter policy and workflow")
    init.add_argument(
        "--platform", choices=["github", "gitlab"], help="default: the one that the repository uses"
    )
    init.add_argument("--source", metavar="OWNER/REPO", help="where your platform hosts Tactful")

    show = add("policy", parents=[policy, output], help="validate and show the policy in force")
    show.add_argument("--format", choices=["text", "json"], default="text")
    show.add_argument("--schema", action="store_true", help="print the JSON Schema instead")

    feedback = add(
        "feedback",
        parents=[output],
        help="export dismissed and fixed findings as labelled examples",
    )
    host = feedback.add_mutually_exclusive_group()
    host.add_argument("--github", metavar="OWNER/REPO", help="default: the CI job's repository")
    host.add_argument("--gitlab", metavar="GROUP/PROJECT")
    feedback.add_argument(
        "--api-url", metavar="URL", help="for GitHub Enterprise Server or self-managed GitLab"
    )
    feedback.add_argument(
        "--limit", type=int, default=300, metavar="N", help="read the latest N requests (300)"
    )
    return parser
