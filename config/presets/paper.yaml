# The first paper's equations as printed: snakemake --configfile config/presets/paper.yaml
methods:
  s_knn: {idf_offset: 0.0}
  item_cf: {shrinkage: 0.0, seed_exponent: 0.5, scale_idf: false}
  idf_knn: {cosine: true, tf_idf_votes: false}
  als_mf: {rare_share: 0.0}
  title_mf: {binary: false, artists: false, cosine: true, own_weight: 0.0, least_ratio: 0.0, rare_share: 0.0}
