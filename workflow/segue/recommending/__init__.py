"""From a method's ranking to recommendations that a service can use.

settings   the config's block `recommend`
rules      what a list may hold, and how it stays full
reasons    why a track is there, in words
output     the table as a Parquet or CSV file
"""

# The library, the config, the commands and the API all take the rules under these names.
RULE_KEYS = ("exclude", "only", "max_per_artist", "other_versions", "literal_titles")
