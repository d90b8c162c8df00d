# The crawls: see docs/crawling.md. The app's credentials never go here, but in the environment
# variables SPOTIPY_CLIENT_ID and SPOTIPY_CLIENT_SECRET.

# Where the crawled data is kept. No rule deletes it.
crawl_dir: resources/crawl

crawl:
  terms: null # a saved everynoise page, or one term a line; unset: resources/genre_terms.txt
  playlists_per_term: 100 # search hits to follow, at most 1000; raising it extends a finished crawl
  with_genres: true # crawl_playlists goes on to the genres of the artists that it found
  features_from: reccobeats # or spotify, for an app that is still allowed
  retry_skipped: false # ask again for what was refused, not found or without genres

  concurrency: 16 # requests in flight
  requests_per_second: 5.0 # 0 is no limit
  max_requests: 0 # stop this run after so many; 0 is no limit
  attempts: 8 # of one request, before it is left for the next run
  backoff_seconds: 1.0 # the first wait after a fault; it doubles, up to a minute
  longest_wait_seconds: 600.0 # a longer Retry-After ends the run
  timeout_seconds: 30.0

  login_file: null # where crawl_login keeps a user's login; unset: your own state folder
  redirect_uri: http://127.0.0.1:8888/callback # as registered for the app
  urls:
    api: https://api.spotify.com/v1/
    token: https://accounts.spotify.com/api/token
    authorize: https://accounts.spotify.com/authorize
    reccobeats: https://api.reccobeats.com/v1/
