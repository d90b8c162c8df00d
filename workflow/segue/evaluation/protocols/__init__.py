"""The ways to split playlists into what methods learn from and what they are tested on.

splitting.py  the one entry, which picks the protocol; `challenge` itself is segue/data/sampling.py
last.py, by_time.py, own.py  the other protocols
split.py      what they yield, and how they pose their queries
"""
