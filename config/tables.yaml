# Defaults. Change them with --config key=value, or with --configfile and a file of your own.
# `make config` writes this file from the typed settings in workflow/segue/.

# The headers of a playlist table, where they are not the usual ones that docs/data.md lists.
columns:
  # The playlist's id.
  playlist: null
  # The track's id.
  track: null
  # The playlist's title.
  title: null
  # The track's place in the playlist.
  position: null
  # The owner, which tells apart playlists that have only a title.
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
