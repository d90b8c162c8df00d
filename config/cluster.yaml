# Defaults. Change them with --config key=value, or with --configfile and a file of your own.
# `make config` writes this file from the typed settings in workflow/segue/.

# Where jobs go under --profile profiles/slurm. Unset: Slurm's default. None of these changes a result.
cluster:
  # The partition for all jobs.
  partition: null
  # The account that is charged.
  account: null
  # The partition for the jobs that ask for a GPU.
  gpu_partition: null
  # A type in the cluster's gres, such as a100. Snakemake's Slurm plugin takes no hyphen in it.
  gpu_model: null
