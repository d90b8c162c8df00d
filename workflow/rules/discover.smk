"""Playlist embeddings and discovery."""
