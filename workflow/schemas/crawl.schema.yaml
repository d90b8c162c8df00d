$defs:
  # Credentials travel in plain text only within this machine.
  url: &url {pattern: '^(https://[^/@]+|http://127\.0\.0\.1(:\d+)?)/'}
properties:
  crawl_dir: {minLength: 1}
  crawl:
    properties:
      playlists_per_term: {minimum: 1, maximum: 1000}
      features_from: {enum: [reccobeats, spotify]}
      concurrency: {minimum: 1, maximum: 64}
      requests_per_second: {minimum: 0}
      max_requests: {minimum: 0}
      attempts: {minimum: 1, maximum: 100}
      backoff_seconds: {minimum: 0}
      longest_wait_seconds: {minimum: 0}
      timeout_seconds: {exclusiveMinimum: 0}
      redirect_uri: *url
      urls:
        properties: {api: *url, token: *url, authorize: *url, reccobeats: *url}
