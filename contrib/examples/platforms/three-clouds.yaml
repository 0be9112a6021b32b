# The three clouds of the study of MOFA (Del Álamo Martín, 2019). Speeds are its compute units, and prices its dollars
# an hour, not today's. Its bandwidths and failure rates are not to be had, so these are ours. The rates are far
# above any real cloud's, so that a floor on reliability matters to a workflow of minutes.
network: {bandwidth: 20MB/s}   # between clouds
clouds:
  ec2:
    bandwidth: 100MB/s
    billing: {step: 1h}
    failure_rate: 0.5
    types:
      cu1.7: {speed: 1.7, price: 0.06}
      cu3.75: {speed: 3.75, price: 0.12}
      cu7.5: {speed: 7.5, price: 0.24}
      cu15: {speed: 15, price: 0.45}
      cu30: {speed: 30, price: 0.90}
  azure:
    bandwidth: 100MB/s
    billing: {step: 1m}
    failure_rate: 4
    types:
      cu1: {speed: 1, price: 0.05}
      cu2: {speed: 2, price: 0.099}
      cu4: {speed: 4, price: 0.2}
      cu8: {speed: 8, price: 0.401}
      cu16: {speed: 16, price: 0.802}
  gce:
    bandwidth: 100MB/s
    billing: {step: 1m, minimum: 10m}
    failure_rate: 2
    types:
      cu1: {speed: 1, price: 0.07}
      cu2: {speed: 2, price: 0.14}
      cu4: {speed: 4, price: 0.28}
      cu8: {speed: 8, price: 0.56}
      cu16: {speed: 16, price: 1.12}
