# The vendor's simulator of a WSE-3, where most published cycle counts come from. It has no
# network, so the host link is nearly free.
machine: cs3
pe:
  simd:
    basic16: 8  # SDK, language appendix; FABRICA measured the same on the simulator
    basic32: 4  # SDK, language appendix; FABRICA measured the same on the simulator
memcpy:
  channel_rate: 27.2 Gbit/s  # assumed: one wavelet per cycle
  port_rate: 10 Tbit/s  # assumed
  d2h_efficiency: 1  # assumed
  h2d:
    pe_rate: 27.2 Gbit/s  # assumed, as in the simulator of a WSE-2
    row_rate: 27.2 Gbit/s  # assumed, as in the simulator of a WSE-2
  d2h:
    pe_rate: 8.3 Gbit/s  # assumed, as in the simulator of a WSE-2
    row_rate: 27.2 Gbit/s  # assumed, as in the simulator of a WSE-2
  restart_latency: 0 us  # assumed
host:
  link_rate: 10 Tbit/s  # assumed
  tcp_overhead: 0 us  # assumed
  call_overhead: 0 us  # assumed
  copy_overhead: 0 us  # assumed
  staging_rate: null  # assumed
  blocking_returns: completed  # assumed
