# The SDK's bandwidth test on a CS-3. The source does not state its clock; its script assumes 850
# MHz.
x-case:
  what: bandwidth test, H2D, 16 x 64 PEs, 16 channels
  published: 5.18
  unit: GB/s
  source: happyandslow/agent-memory@35785d5:projects/WaferEngine-staging/memory/topics/h2d-host-device-bandwidth.md
  group: host
  fitted: true
  bound: 1
  metric: bandwidth_mb_s
machine: cs3
memcpy: {channels: 16}
kernel:
  name: bandwidth_test
  width: 16
  height: 64
  pe_length: 4096
  direction: h2d
  loop_count: 500
