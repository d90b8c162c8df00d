# snakemake --profile profiles/slurm. It adds to profiles/default; docs/cluster.md has the settings.
executor: slurm
jobs: 100
local-cores: 2
# Each attempt asks for more memory and time.
retries: 2
keep-going: true
latency-wait: 60
# As a script, a job's command passes through one shell less, so paths keep their dollars and quotes.
slurm-pass-command-as-script: true
