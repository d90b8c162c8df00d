# The headers of a playlist table, where they are not the usual ones that docs/data.md lists.
columns:
  playlist: null
  track: null
  title: null # the playlist's
  position: null
  user: null # tells apart playlists that have only a title
  followers: null
  track_name: null
  artist: null
  artist_name: null
  album: null
  album_name: null
