# Defaults. Change them with --config key=value, or with --configfile and a file of your own.
# `make config` writes this file from the typed settings in workflow/segue/.

# The headers of a playlist table, where they are not the usual ones that docs/data.md lists.
# The word none leaves a column unread.
columns:
  # The playlist's id.
  playlist: null
  # The track's id, or a list of them.
  track: null
  # The playlist's title.
  title: null
  # The track's place in the playlist.
  position: null
  # The owner, which tells apart playlists with the same title or id.
  user: null
  # How many follow the playlist.
  followers: null
  # The track's name.
  track_name: null
  # The artist's id.
  artist: null
  # The artist's name.
  artist_name: null
  # The album's id.
  album: null
  # The album's name.
  album_name: null
  # When the track was added to the playlist.
  added_at: null
  # When the playlist was last edited.
  modified_at: null
  # How long the track is.
  duration: null
# A playlist table's encoding, such as cp1251. Unset: UTF-8, UTF-16 or Windows-1252.
encoding: null
# Go on past the rows of a playlist table that cannot be read. They are counted and listed.
skip_malformed: false
# How a playlist table spells its dates, such as "%d/%m/%Y %H:%M". Unset: any unambiguous way.
date_format: null
