# Where jobs go under --profile profiles/slurm. Unset: Slurm's default. None of these changes a result.
cluster:
  partition: null
  account: null
  # For the jobs that ask for a GPU. The model is a type in the cluster's gres, such as a100.
  gpu_partition: null
  gpu_model: null
