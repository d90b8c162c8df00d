# Defaults. Change them with --config key=value, or with --configfile and a file of your own.
# `make config` writes this file from the typed settings in workflow/segue/.

# Where the crawled data is kept. No rule deletes it.
crawl_dir: resources/crawl
# The crawls: see docs/crawling.md. The app's credentials never go here, but in the environment
# variables SPOTIPY_CLIENT_ID and SPOTIPY_CLIENT_SECRET.
crawl:
  # A saved everynoise page, or one term a line. Unset: resources/genre_terms.txt.
  terms: null
  # Search hits to follow. Raising it extends a finished crawl. (at least 1, at most 1,000)
  playlists_per_term: 100
  # Whether crawl_playlists goes on to the genres of the artists that it found.
  with_genres: true
  # The source of audio features. Spotify serves only an app that is still allowed. (reccobeats or spotify)
  features_from: reccobeats
  # Ask again for what was refused, not found or without genres.
  retry_skipped: false
  # Requests in flight. (at least 1, at most 64)
  concurrency: 16
  # 0 is no limit. (at least 0)
  requests_per_second: 5.0
  # Stop this run after so many requests; 0 is no limit. (at least 0)
  max_requests: 0
  # Attempts at one request, before it is left for the next run. (at least 1, at most 100)
  attempts: 8
  # The first wait after a fault. It doubles, up to a minute. (at least 0)
  backoff_seconds: 1.0
  # A longer Retry-After ends the run. (at least 0)
  longest_wait_seconds: 600.0
  # How long one request may take. (above 0)
  timeout_seconds: 30.0
  # Where crawl_login keeps a user's login. Unset: your own state folder.
  login_file: null
  # As registered for the app.
  redirect_uri: 'http://127.0.0.1:8888/callback'
  # The services' addresses: https, or http on 127.0.0.1.
  urls:
    # Spotify's Web API.
    api: 'https://api.spotify.com/v1/'
    # Where credentials are exchanged for a token.
    token: 'https://accounts.spotify.com/api/token'
    # Where a user logs in.
    authorize: 'https://accounts.spotify.com/authorize'
    # ReccoBeats's API.
    reccobeats: 'https://api.reccobeats.com/v1/'
