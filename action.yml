name: Tactful
description: Check the tone of a pull request, suggest neutral rewrites, and set pass, warn or fail.
branding:
  icon: message-circle
  color: green

inputs:
  github_token:
    description: Token with contents read, pull-requests write and checks write. A read-only one still gives the verdict.
    default: ${{ github.token }}
  policy:
    description: Path of the policy on the default branch. Without it, .tactful.yml is used if there is one.
    default: ""
  report_dir:
    description: Folder of the workspace that the report files go to.
    default: "."
  endpoint:
    description: Address of a `tactful serve` whose models to use. Its token goes in the step's TACTFUL_API_TOKEN variable.
    default: ""

outputs:
  status:
    description: pass, warn or fail.
  findings:
    description: Number of findings that stand.
  failures:
    description: Number of findings at the level fail.
  warnings:
    description: Number of findings at the level warn.
  notes:
    description: Number of findings at the level note.
  report_path:
    description: Path of the Markdown report.
  json_path:
    description: Path of the JSON report, which lists every finding.
  sarif_path:
    description: Path of the SARIF report.

runs:
  using: docker
  image: Dockerfile
