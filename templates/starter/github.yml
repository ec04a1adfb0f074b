name: Tone
on:
  pull_request:
    types: [opened, edited, synchronize, reopened, labeled, unlabeled]
  pull_request_review:
  pull_request_review_comment:
  issue_comment: # zizmor: ignore[dangerous-triggers] The comment is only read, never run.
permissions: {}
jobs:
  tone:
    if: github.event.pull_request || github.event.issue.pull_request
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pull-requests: write
      checks: write
    steps:
      - uses: YOUR-ORG/tactful@main
