"""Playlist tables, audio features and artist genres."""
