"""`tactful scan`."""

from argparse import Namespace
from os.path import commonpath
from pathlib import Path

from tactful.app import output, policies, progress, wiring
from tactful.app.policies import FoundPolicy
from tactful.core.change import Change
from tactful.pipeline import Pipeline
from tactful.platforms.local import folders


def run(options: Namespace) -> int:
    found, _, pipeline, change = prepared(options)
    return output.deliver(pipeline.review(change), found, options)


def prepared(options: Namespace) -> tuple[FoundPolicy, Path, Pipeline, Change]:
    """The path is the folder from which the change's paths are named."""
    paths = [Path(path).resolve() for path in options.paths]
    root = policies.project_root(Path.cwd())
    if not any(path.is_relative_to(root) for path in paths):
        folders_named = [path if path.is_dir() else path.parent for path in paths]
        root = policies.project_root(Path(commonpath(folders_named)))
    found = policies.local(root, options.policy, options.adapter)
    pipeline = wiring.pipeline(found, root, rewrite=options.rewrite, endpoint=options.endpoint)
    entries = folders.list_files(paths, root)
    change = progress.tracked(folders.whole_files(entries, root, pipeline.screen), len(entries))
    return found, root, pipeline, change
