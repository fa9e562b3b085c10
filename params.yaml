# The experiment's settings. `dvc repro`, `lexshift run` and `mlflow run .` all read them.
# A key that is left out takes its default, which for a model is the value shown here.

# Cards in data/; see `lexshift data list`. The paper's are semeval-english, semeval-german, semeval-latin,
# semeval-swedish and diacr-ita.
datasets: [sotu, sotu-planted]

# The paper's. Also tr-all, contextual, ensemble, count, collocation, majority, and your own as package.module:Class.
models: [tri, dwe, twec, op, tr, frequency]

# Also mu-0.5sigma, mu-sigma:dictionary, mu-sigma:pooled, median, gmm, gamma, senses, fixed:0.7 and package.module:function.
# optimal reads the gold, and is marked as an oracle.
thresholds: [mu-sigma, mu, mu+sigma, calibrated, confirmed, optimal]

runs: 10 # trainings of each static model, with the seeds seed, seed + 1...
seed: 0
search_min_count: null # without targets, the uses in each period that a word needs to be ranked; null is 20, or 5 in a small corpus

experiment: lexshift # in MLflow; MLFLOW_EXPERIMENT_NAME and `mlflow run --experiment-name` override it
share_text: false # whether the pages, which quote your text, may be logged to a tracking server
user: null # your own keys, for stages that you add to dvc.yaml; lexshift reads none of them

measure: cosine # or neighbourhood, or move, which mixes the two
neighbours: 25 # the size of a neighbourhood
move_weight: 0.5 # the cosine's share of move

tri: # Temporal Random Indexing
  dim: 300
  window: 5 # context words to each side
  min_count: 5 # the uses that a word needs, unless it is a target
  max_words: null # keep only this many of the commonest words
  seeds: 10 # non-zero entries of each random vector
  sampling: 0.001 # contexts commoner than this weigh less

dwe: # Dynamic Word Embeddings
  dim: 100
  window: 5
  min_count: 5
  max_words: null
  epochs: 5
  lambda: 10 # shrinks the vectors
  gamma: 100 # ties a period's two factors
  tau: 50 # ties adjacent periods

twec: # Temporal Word Embeddings with a Compass
  dim: 300
  window: 5
  min_count: 5
  max_words: null
  epochs: 5
  negatives: 5
  sampling: 0.001 # words commoner than this are skipped at random
  rate: 0.025 # the learning rate at the start
  architecture: skip-gram # or cbow
  threads: 1 # within one run; above 1, a seed no longer gives the same bytes
  compass_share: 0.6 # of the epochs

op: # word2vec for each period, aligned by Orthogonal Procrustes
  dim: 300
  window: 5
  min_count: 5
  max_words: null
  epochs: 5
  negatives: 5
  sampling: 0.001
  rate: 0.025
  architecture: skip-gram
  threads: 1
  base: sgns # or ppmi-svd
  alignment: procrustes # or cca
  backend: lexshift # or gensim

tr: # Temporal Referencing, of the targets alone
  dim: 300
  window: 5
  min_count: 5
  max_words: null
  epochs: 5
  negatives: 5
  sampling: 0.001
  rate: 0.025
  architecture: skip-gram
  threads: 1

tr-all: # Temporal Referencing of the whole dictionary
  dim: 300
  window: 5
  min_count: 5
  max_words: null
  epochs: 5
  negatives: 5
  sampling: 0.001
  rate: 0.025
  architecture: skip-gram
  threads: 1

contextual: # compares single uses, and finds senses
  encoder: auto # follows the text's language; or english, multilingual, careful-english, careful, corpus, a model or a folder
  layer: null # null is what suits the encoder, as for window and cut
  window: null # word pieces to each side
  manner: auto # or pieces, or xl-lexeme
  uses: 100 # the most that are sampled on each side
  distance: moved # the score; for benchmarks also apd, prt, apd+prt or net
  cut: null # how far apart two senses lie at the least; lower finds more of them
  witness: twec # in a search, this static model's leading words are judged too
  min_count: 5
  max_words: null

ensemble: # the mean of these models' calibrated scores, each with its section above
  models: [twec, dwe, tr-all]

frequency: # baseline: the difference in relative frequency
  min_count: 5
  max_words: null

count: # baseline: the cosine of raw context counts
  window: 1
  min_count: 1
  max_words: null

collocation: # baseline: the cosine of the strongest collocates
  window: 5
  min_count: 5
  max_words: null
  collocates: 100

majority: # baseline: no word has changed
  min_count: 5
  max_words: null
