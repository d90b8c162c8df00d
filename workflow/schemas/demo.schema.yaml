properties:
  demo:
    properties:
      playlists: {minimum: 1, maximum: 1000000}
      challenge: {minimum: 1, maximum: 100000}
      seed: {minimum: 0}
