# What jobs run in under --sdm conda: pyproject.toml's dependencies at the versions of constraints.txt.
# Snakemake copies this file, so it can name no other. Jobs take the library itself from the running workflow.
channels: [conda-forge]
dependencies:
  - python=3.14
  - pip
  # pip's annoy is compiled for the machine that installs it; this build runs on every node.
  - python-annoy
  - pip:
      - beautifulsoup4==4.15.0
      - flask==3.1.3
      - implicit==0.7.3
      - isal==1.9.1
      - jinja2==3.1.6
      - matplotlib==3.11.2
      - msgspec==0.23.0
      - nltk==3.10.4
      - numba==0.68.1
      - numpy==2.5.5
      - optuna==5.1.0
      - platformdirs==4.16.0
      - polars==2.2.0
      - pyarrow==27.0.0
      - pydantic==2.14.4
      - python-dateutil==4.0.0
      - pyyaml==6.0.5
      - rapidfuzz==4.1.0
      - requests==2.34.2
      - scikit-learn==1.10.0
      - scipy==1.18.1
      - snakemake==9.27.2
      - snakemake-executor-plugin-slurm==2.8.0
      - snakemake-interface-logger-plugins==2.1.0
      - spotipy==2.26.0
      - threadpoolctl==3.8.0
      - torch==2.16.0
      - tqdm==4.70.2
      - waitress==3.1.1
