# `make lint` runs Tactful on this repository, and any warning fails it.
overrides:
  - paths: ["tests/**"] # Their strings are samples of what it should find.
    kinds: {string: "off"}
  - paths: [training/tactful_train/evaluation/sets.py]
    kinds: {string: "off"}
allow: # False alarms
  - the candidate lost
  - A team's own runs in a worker
  - in English or Chinese
  - they drown what attention gathers
