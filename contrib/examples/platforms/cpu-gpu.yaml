# An invented department cluster that was bought in three rounds.
network: {bandwidth: 25Gbit/s, latency: 20us}
nodes:
  old[01-08]: {cores: 16, speed: 0.5, memory: 64G, features: [cpu]}
  cpu[01-12]: {cores: 64, speed: 1, memory: 256G, features: [cpu, avx512]}
  big1: {cores: 64, speed: 0.9, memory: 2T, features: [cpu, avx512, bigmem]}
  v100-[1-2]: {cores: 32, speed: 0.7, memory: 192G, gpus: 4, features: [gpu, v100]}
  a100-[1-2]: {cores: 64, speed: 1, memory: 512G, gpus: 4, features: [gpu, a100]}
links:
  - {between: ["old[01-08]", "old[01-08],cpu[01-12],big1,v100-[1-2],a100-[1-2]"], bandwidth: 1Gbit/s, latency: 100us}
