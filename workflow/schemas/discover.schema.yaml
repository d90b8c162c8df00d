properties:
  discover:
    properties:
      seed: {minimum: 0, maximum: 1000000000}
      embeddings:
        items: {enum: [contrastive, sif, seq2seq, seq2seq_bidirectional]}
        minItems: 1
        uniqueItems: true
      filter:
        properties:
          least_playlists: &count {minimum: 1}
          shortest: {minimum: 2}
          # gensim cuts a longer sentence in two.
          longest: {minimum: 2, maximum: 10000}
      held_out:
        properties:
          test: &part {exclusiveMinimum: 0, maximum: 0.4}
          validation: *part
          most: {minimum: 1, maximum: 10000}
      word2vec:
        properties:
          dimensions: {minimum: 2}
          window: *count
          negatives: *count
          learning_rate: &rate {exclusiveMinimum: 0, maximum: 1}
          epochs: *count
          most_entries: *count
      genres:
        properties:
          clusters: {minimum: 2, maximum: 10000}
          majority: &share {minimum: 0, exclusiveMaximum: 1}
          coverage: *share
          agreement: *share
      sif:
        properties:
          smoothing: {items: {type: number, exclusiveMinimum: 0}, minItems: 1}
          components: {items: {type: integer, minimum: 0}, minItems: 1}
      contrastive:
        properties:
          epochs: *count
          most_playlists: *count
          batch: {minimum: 2}
          kept_share: *rate
          temperature: *rate
          smoothing: *rate
          learning_rate: *rate
          projection_rate: *rate
      seq2seq:
        properties:
          device: {enum: [cpu, gpu]}
          hidden: {minimum: 2, multipleOf: 2}
          negatives: *count
          learning_rate: *rate
          content_weight: &amount {minimum: 0}
          length_weight: *amount
          epochs: *count
          check_steps: *count
          patience: *count
          cpu: &budget {properties: {batch: *count, most_playlists: *amount}}
          gpu: *budget
      index:
        properties:
          trees: *count
          recall: *rate
      evaluation:
        properties:
          neighbours: *count
          pool: {minimum: 2, maximum: 100000}
      map_points: {minimum: 10}
      examples: *count
