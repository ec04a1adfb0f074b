name: Tone
on: pull_request
permissions: {}
jobs:
  tone:
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pull-requests: write
      checks: write
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: ./ # zizmor: ignore[self-repository] Older Enterprise Servers know only this form.
