# The round trip of the smallest copy.
x-case:
  what: blocking D2H of one word
  published: 167
  unit: us
  source: hlrs-fcg/cerebras-spmv@04f6378:docs/adr/ADR-008-host-wafer-transfer-and-timing.md
  group: host
  fitted: true
  bound: 1
  commands: [0, 0]
machine: cs3
memcpy: {channels: 16}
kernel:
  name: custom
  width: 256
  height: 256
  host:
    - d2h: {words: 1, at: [0, 0]}
