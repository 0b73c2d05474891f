# The vendor's simulator of a WSE-2, where most published cycle counts come from. It has no
# network, so the host link is nearly free.
machine: cs2
memcpy:
  channel_rate: 27.2 Gbit/s  # assumed: one wavelet per cycle
  restart_latency: 0 us  # assumed
host:
  link_rate: 10 Tbit/s  # assumed
  tcp_overhead: 0 us  # assumed
