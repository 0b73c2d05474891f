# A load-latency curve: `wafersim sweep` raises the load until the transpose saturates.
kernel:
  name: traffic
  width: 8
  height: 8
  pattern: transpose
  message_words: 4
  load: 0.05
  cycles: 5000
sweep:
  kernel.load: [0.02, 0.04, 0.06, 0.08, 0.1, 0.12, 0.14, 0.16, 0.2, 0.3]
