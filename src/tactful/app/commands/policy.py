"""`tactful policy`."""

import re
from argparse import Namespace
from dataclasses import asdict
from pathlib import Path

import yaml

from tactful.app import output, policies, wiring
from tactful.policy import schema
from tactful.policy.model import POLICY_FILES
from tactful.report.escaping import printable, to_json

_NEAR_MISS = re.compile(r"\.?tactful\.ya?ml(\.txt)?", re.IGNORECASE)


def run(options: Namespace) -> int:
    if options.schema:
        output.write(to_json(schema.schema(), indent=2), options.output)
        return 0
    found = policies.local(
        root := policies.project_root(Path.cwd()), options.policy, options.adapter
    )
    for path in [] if options.policy else sorted(root.iterdir()):
        if path.name != found.name and _NEAR_MISS.fullmatch(path.name):
            output.log(f"{path.name} is not read: the policy is {found.name or POLICY_FILES[0]}")
    settings = wiring.pipeline(found).rules.settings(None)
    values = schema.dump(found.policy)
    values["thresholds"] = asdict(settings.thresholds)
    values["kinds"] = {"review": settings.caps["review"]} | values["kinds"]
    if options.format == "json":
        output.write(to_json(values, indent=2), options.output)
    else:
        title = f"{printable(found.name)} is valid" if found.name else "There is no policy file"
        body = yaml.safe_dump(values, allow_unicode=True, sort_keys=False)
        output.write(f"# {title}. In force, with the defaults:\n{body}", options.output)
    return 0
