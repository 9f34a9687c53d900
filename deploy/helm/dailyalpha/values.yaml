images:
  engine: ""   # required: built from deploy/Dockerfile, or Dockerfile.cuda with gpu.engine
  trainer: ""  # for train: either file's trainer target
imagePullSecrets: []

# Required: an existing Secret with the key monitor-token. Each of its keys is a file in /run/secrets/dailyalpha.
secret: ""

# dailyalpha.yaml. It needs kafka.brokers and clickhouse.addresses.
# The chart sets monitor.listen, monitor.token and inference.provider, and live.election unless you do.
settings:
  sinks: [kafka, clickhouse]
  kafka: {}
  clickhouse: {}
# features.yaml.
features: {}

engines: 2
resources:
  requests: {cpu: 2, memory: 4Gi}
nodeSelector: {}
tolerations: []
workspace:
  size: 100Gi
  storageClass: ""  # block or local storage, not NFS

# An existing ReadWriteMany claim, mounted at /shared. Backfill and training need it, and history is imported from it.
sharedClaim: ""

gpu:
  engine: false  # also for verify and backfill, which must give the same bits
  train: false

podMonitor:
  enabled: false  # needs the Prometheus Operator
  labels: {}

verify:
  enabled: true
  schedule: "30 21 * * 1-5"  # in Shanghai
  resources:
    requests: {cpu: 500m, memory: 2Gi}

# What backfill and train have in common.
jobs:
  source: 0  # the engine whose data and models they copy
  parallelism: 4
  deadlineSeconds: 86400
  resources:
    requests: {cpu: 2, memory: 8Gi, ephemeral-storage: 20Gi}

# The next two are for "helm template --show-only", as each rendering starts a new run.
backfill:
  from: ""
  to: ""
  signals: []  # by default all
  sinks: [clickhouse]
train:
  from: ""
  to: ""
  signals: []  # this, or models, is required
  models: []
  refitYears: 1  # the models' refit_years, which gives the number of folds
