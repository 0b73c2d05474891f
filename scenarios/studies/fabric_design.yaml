# Which pays most: deeper buffers, wider links or faster hops? Each PE (x, y) offers PE (y, x)
# more than the fabric can carry, so the throughput is the most that each design accepts.
#
#   wafersim sweep scenarios/studies/fabric_design.yaml --out fabric_design
machine: cs3
kernel:
  name: traffic
  width: 8
  height: 8
  pattern: transpose
  message_words: 4
  load: 0.9
  cycles: 2000
sweep:
  fabric.link_width: [1, 2]
  fabric.hop_latency: [1, 2, 4]
  fabric.buffer_depth: 1..16 x2
