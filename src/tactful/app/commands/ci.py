"""`tactful ci`."""

import os
from argparse import Namespace
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tactful.app import output, wiring
from tactful.app.ci import artifacts, environment
from tactful.app.ci.run import check
from tactful.core.errors import InputError
from tactful.core.findings import Review
from tactful.report import machine


def run(options: Namespace) -> int:
    folder = Path(options.report_dir)
    on_github = environment.is_github(os.environ)
    if on_github:
        target = environment.github_target(os.environ)
    elif environment.is_gitlab(os.environ):
        artifacts.save(folder / artifacts.CODE_QUALITY, "[]\n")
        target = environment.gitlab_target(os.environ)
    else:
        raise InputError(
            "This is not a GitHub Actions or GitLab CI job", "Elsewhere, run `tactful check`."
        )
    if isinstance(target, str):
        output.log(f"nothing to check. {target}")
        artifacts.set_outputs(os.environ, Review("pass", ()), {})
        return 0

    if not options.endpoint:  # While the platform answers. A fault shows again at their first use.
        ThreadPoolExecutor(1).submit(lambda: wiring.local_models().detector.prepare())
    outcome = check(
        target, options.policy, options.adapter, rewrite=options.rewrite, endpoint=options.endpoint
    )
    paths = artifacts.save_reports(folder, outcome, on_github=on_github)
    code = output.deliver(outcome.review, outcome.found, options)
    if on_github:
        artifacts.set_outputs(os.environ, outcome.review, paths)
        artifacts.add_summary(os.environ, outcome)
        to_log = options.format == "text" or options.output
        if to_log and outcome.found.policy.report.inline and not outcome.commented:
            output.write(machine.as_annotations(outcome.review, outcome.phrases), None)
    for remark in outcome.remarks:
        output.log(remark)
    if outcome.failure:
        raise outcome.failure
    return code
