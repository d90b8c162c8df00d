"""Synthetic playlists in the formats of the MPD and its companions. See docs/demo.md."""
