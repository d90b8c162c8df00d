# micromamba create -f environment.yml, from the root of a clone.
name: segue
channels: [conda-forge]
dependencies:
  - python=3.14
  - pip
  # pip's annoy is compiled for the machine that installs it; this build runs on every node.
  - python-annoy
  - pip:
      - --constraint constraints.txt
      - --editable .
