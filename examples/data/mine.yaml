version: 2
extends: site.yaml
resources:
  account: p42
  modules: [gcc, fftw]
