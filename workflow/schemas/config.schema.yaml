# Ranges and choices. Which keys exist, and their types, follows from the defaults in config/.
$defs:
  count: &count {type: integer, minimum: 1}
  share: &share {type: number, minimum: 0, maximum: 1}
  amount: &amount {type: number, minimum: 0}
  name: &name {type: string, pattern: "^[A-Za-z][A-Za-z0-9_]*$"}
  # A setting of one name has one range in every method.
  settings:
    neighbours: *count
    factors: *count
    iterations: *count
    recent: &whole {type: integer, minimum: 0}
    seed: *whole
    evaluations: *count
    thresholds: {items: *amount, minItems: 1}
    candidates: {minimum: 500}
    queries: {minimum: 100}
    fewest_playlists: {minimum: 20}
    units: {minimum: 2}
    epochs: *count
    weight_decay: *amount
    artist_bonus: *amount
    caution: *amount
    parts: {items: {type: string}, minItems: 1}
    idf_offset: *amount
    shrinkage: *amount
    smoothing: *amount
    own_weight: *amount
    weights: {additionalProperties: *amount}
    regularisation: {exclusiveMinimum: 0}
    learning_rate: {exclusiveMinimum: 0}
    seed_exponent: *share
    one_seed: *share
    rare_share: {minimum: 0, exclusiveMaximum: 1}
    least_ratio: {minimum: 0, maximum: 100}
properties:
  team:
    properties:
      name: {pattern: '^[^,"\r\n=+@-][^,"\r\n]*$'}
      email: {pattern: '^[^,"\s@=+-][^,"\s@]*@[^,"\s@]+$'}
  threads: *count
  slices_per_batch: *count
  shards: *count
  samples:
    properties:
      per_category: *count
      largest_share: {exclusiveMinimum: 0, maximum: 0.25}
      most_followers: *whole
      seed: *whole
  outside:
    propertyNames: *name
    additionalProperties:
      type: object
      required: [sample, file]
      additionalProperties: false
      properties: {sample: {enum: [large1, large2, small]}, file: {type: string}}
  variants:
    propertyNames: *name
    additionalProperties:
      type: object
      required: [method]
      properties: {method: {type: string}}
  search:
    properties:
      trials: *count
      seed: *whole
      methods:
        additionalProperties:
          type: object
          minProperties: 1
          additionalProperties: {type: array, items: *amount, minItems: 2, maxItems: 2}
