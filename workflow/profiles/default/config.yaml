# What is finished, and the lock, are kept in the results folder (see docs/architecture.md), so a run
# that was killed, or that comes from another directory, needs no flag to go on.
rerun-triggers: [mtime]
ignore-incomplete: true
nolock: true
scheduler: greedy
