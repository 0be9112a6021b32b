# DAS-4, the Dutch research grid of 2010: six clusters of eight-core nodes. The node counts are the real ones.
# The speed, memory and rates are round figures of our choosing, not measurements.
network: {bandwidth: 1Gbit/s, latency: 1ms}     # between clusters
nodes:
  vu[01-74]: &node {cores: 8, speed: 0.5, memory: 24G}
  lu[01-16]: *node
  uva[01-16]: *node
  tud[01-32]: *node
  mn[01-36]: *node
  astron[01-24]: *node
links:
  - {between: ["vu[01-74]", "vu[01-74]"], <<: &within {bandwidth: 10Gbit/s, latency: 50us}}
  - {between: ["lu[01-16]", "lu[01-16]"], <<: *within}
  - {between: ["uva[01-16]", "uva[01-16]"], <<: *within}
  - {between: ["tud[01-32]", "tud[01-32]"], <<: *within}
  - {between: ["mn[01-36]", "mn[01-36]"], <<: *within}
  - {between: ["astron[01-24]", "astron[01-24]"], <<: *within}
